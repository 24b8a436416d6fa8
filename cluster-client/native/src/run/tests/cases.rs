//! The cases that every client must answer alike.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::link::RetryBudget;
use crate::run::best_solution::{BestSolution, Solution};
use crate::run::dialogue::QuestionStep;
use crate::run::next_step::{Disruption, NextStep, Situation};
use crate::run::questions::LazyRows;
use crate::run::{JobResult, status};
use crate::session::{Node, ReconnectPolicy};

const CASES: &str = include_str!("../../../../src/test/resources/recovery-cases.txt");
/// Whether the direction is known to the model, to the kept solution's figures, or to the later's.
const KNOWERS: [[i32; 3]; 3] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];

#[derive(Debug)]
struct Case(BTreeMap<&'static str, &'static str>);

impl Case {
    fn text(&self, column: &str) -> &'static str {
        self.0[column]
    }

    fn number(&self, column: &str) -> f64 {
        match self.text(column) {
            "-" => f64::NAN,
            number => number.parse().unwrap(),
        }
    }

    fn says_yes(&self, column: &str) -> bool {
        self.choice(column, &[("yes", true), ("no", false)])
    }

    fn choice<T: Copy>(&self, column: &str, choices: &[(&str, T)]) -> T {
        let found = choices.iter().find(|(word, _)| *word == self.text(column));
        found.unwrap_or_else(|| panic!("{column} of {self:?}")).1
    }

    fn words(&self, column: &str) -> Vec<&'static str> {
        let repeated = |word: &'static str| {
            let (word, times) = word.split_once('*').unwrap_or((word, "1"));
            vec![word; times.parse().unwrap()]
        };
        self.text(column).split(' ').flat_map(repeated).collect()
    }

    fn status(&self, column: &str) -> u32 {
        let statuses = [
            ("OPTIMAL", status::OPTIMAL),
            ("INFEASIBLE", status::INFEASIBLE),
            ("UNBOUNDED", status::UNBOUNDED),
            ("INF_OR_UNB", status::INF_OR_UNB),
            ("NUMERICAL", status::NUMERICAL),
            ("NODELIMIT", status::NODELIMIT),
            ("TIMEOUT", status::TIMEOUT),
            ("INTERRUPTED", status::INTERRUPTED),
        ];
        self.choice(column, &statuses)
    }

    /// Its engine is the column's name.
    fn solution(&self, column: &str, direction: i32) -> Solution {
        Solution {
            objective: self.number(column),
            direction,
            arrays: Arc::default(),
        }
    }

    fn check_next_step(&self, situation: Situation) {
        let disruptions = [
            ("node lost", Disruption::NodeLost),
            ("node leaving", Disruption::NodeLeaving),
            ("absence", Disruption::Absence),
            ("crash", Disruption::Crash),
            ("failure", Disruption::Failure),
        ];
        let steps = [
            ("solve on", NextStep::SolveOn),
            ("result", NextStep::Result),
            ("best", NextStep::Best),
            ("fail", NextStep::Fail),
        ];
        let situation = Situation {
            allowed_failovers: self.number("Failovers") as u32,
            failovers: self.number("failovers") as u32,
            has_solution: self.says_yes("solution"),
            ..situation
        };
        let step = NextStep::after(self.choice("disruption", &disruptions), situation);
        assert_eq!(step, self.choice("step", &steps), "{self:?}");
    }
}

fn cases(table: &str) -> Vec<Case> {
    let title = format!("[{table}]");
    let lines = CASES.lines().skip_while(|line| *line != title).skip(1);
    let mut rows = lines
        .take_while(|line| !line.starts_with('['))
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| line.split('|').map(str::trim));
    let columns = rows.next().unwrap();
    let cases = Vec::from_iter(rows.map(|cells| Case(columns.clone().zip(cells).collect())));
    assert!(!cases.is_empty());
    cases
}

#[test]
fn each_table_has_its_test_here() {
    let titles = Vec::from_iter(CASES.lines().filter(|line| line.starts_with('[')));
    assert_eq!(
        titles.concat(),
        "[retry][reconnect][next step][better][result][question][steered next step]"
    );
}

#[test]
fn retry() {
    for case in cases("retry") {
        let (mut budget, mut stopped, mut answers) = (RetryBudget::default(), false, Vec::new());
        for loss in case.words("losses") {
            if loss == "stop" {
                stopped = true;
            } else {
                let pause = budget.after_loss(loss == "news", stopped);
                answers.push(pause.map_or("end".into(), |it| format!("{:.0}", 1000.0 * it)));
            }
        }
        assert_eq!(answers, case.words("answers"), "{case:?}");
    }
}

#[test]
fn reconnect() {
    let nodes = [
        ("silent", Node::Silent),
        ("closed", Node::Closed),
        ("gone", Node::Gone),
    ];
    for case in cases("reconnect") {
        let policy = ReconnectPolicy {
            may_move: case.says_yes("move"),
            reconnect_seconds: case.number("ReconnectTime"),
            wait_seconds: case.number("WaitTime"),
        };
        let (node, time) = (case.choice("node", &nodes), case.number("seconds"));
        let answers = (policy.asks_others(node, time), policy.gives_up(node, time));
        let right = (case.says_yes("ask others"), case.says_yes("give up"));
        assert_eq!(answers, right, "{case:?}");
    }
}

#[test]
fn next_step() {
    for case in cases("next step") {
        case.check_next_step(Situation {
            stops: case.number("stops") as u32,
            stopped: case.says_yes("stopped"),
            ..Situation::default()
        });
    }
}

#[test]
fn steered_next_step() {
    for case in cases("steered next step") {
        case.check_next_step(Situation {
            has_lazy_rows: case.says_yes("lazy rows"),
            stopped: case.says_yes("interrupted"),
            ..Situation::default()
        });
    }
}

#[test]
fn question() {
    let steps = [
        ("call", QuestionStep::Call),
        ("repeat", QuestionStep::Repeat),
        ("ignore", QuestionStep::Ignore),
    ];
    for case in cases("question") {
        let (last, number) = (case.number("last") as u64, case.number("number") as u64);
        let step = QuestionStep::of(last, number, case.says_yes("stopped"));
        let right = (case.choice("step", &steps), case.says_yes("news"));
        assert_eq!((step, step == QuestionStep::Call), right, "{case:?}");
    }
}

#[test]
fn better() {
    let lazy = LazyRows::default();
    for case in cases("better") {
        for knows in KNOWERS {
            let [of_model, of_kept, of_later] =
                knows.map(|it| it * case.number("direction") as i32);
            let mut best = BestSolution::new(of_model);
            best.offer(case.solution("kept", of_kept), &lazy);
            let later = case.solution("later", of_later);
            best.offer(later.clone(), &lazy);
            let is_replaced = Arc::ptr_eq(&best.kept(&lazy).unwrap().arrays, &later.arrays);
            assert_eq!(is_replaced, case.says_yes("replaces"), "{case:?}");
        }
    }
}

#[test]
fn result() {
    for case in cases("result") {
        KNOWERS.iter().for_each(|it| check_result(&case, *it));
    }
}

fn check_result(case: &Case, knows: [i32; 3]) {
    let (direction, lazy) = (case.number("direction"), LazyRows::default());
    let [of_model, of_kept, of_last] = knows.map(|it| it * direction as i32);
    let (mut best, kept) = (BestSolution::new(of_model), case.solution("kept", of_kept));
    best.offer(kept.clone(), &lazy);
    let last = JobResult {
        objective: case.number("objective"),
        bound: case.number("bound"),
        direction: of_last,
        ..JobResult::new(case.status("status"))
    };

    let merged = best.merge(last.clone(), &lazy);

    assert_eq!(merged.status, case.status("then"), "{case:?}");
    if case.text("from") == "last" {
        return assert_eq!(format!("{merged:?}"), format!("{last:?}"));
    }
    assert_eq!(merged.objective, kept.objective);
    assert!(Arc::ptr_eq(&merged.arrays, &kept.arrays));
    let holds = last.bound.is_finite() && direction * (last.bound - kept.objective) <= 0.0;
    let reported = Some(merged.bound).filter(|bound| !bound.is_nan());
    assert_eq!(reported, holds.then_some(last.bound), "{case:?}");
    let is_warned = merged.status == status::NUMERICAL;
    assert_eq!(merged.warnings.len(), usize::from(is_warned), "{case:?}");
}
