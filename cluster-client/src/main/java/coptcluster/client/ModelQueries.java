package coptcluster.client;

import coptcluster.editing.Terms;
import coptcluster.run.JobResult;
import coptcluster.solving.ModelAttributes;
import coptcluster.solving.ModelState;
import coptcluster.solving.PartInfo;
import coptcluster.solving.RunResults;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * The calls of {@link Model} that read it and its results. None of them reaches the server, and all
 * still work once the model is closed.
 */
abstract class ModelQueries extends ModelBuilding {
  ModelQueries(ModelState state) {
    super(state);
  }

  public VarArray getVars() throws CoptException {
    VarArray vars = new VarArray();
    Calls.get(state::variables).all().forEach(part -> vars.pushBack(new Var(state, part)));
    return vars;
  }

  public Var getVar(int index) throws CoptException {
    return Calls.get(() -> new Var(state, state.variables().get(index)));
  }

  /** The first variable with this name; if there is none, the call is refused. */
  public Var getVarByName(String name) throws CoptException {
    return Calls.get(() -> new Var(state, state.variables().named(name)));
  }

  public ConstrArray getConstrs() throws CoptException {
    ConstrArray all = new ConstrArray();
    Calls.get(state::readable).rows.all().forEach(row -> all.pushBack(new Constraint(state, row)));
    return all;
  }

  public Constraint getConstr(int index) throws CoptException {
    return Calls.get(() -> new Constraint(state, state.readable().rows.get(index)));
  }

  /** The first linear constraint with this name; if there is none, the call is refused. */
  public Constraint getConstrByName(String name) throws CoptException {
    return Calls.get(() -> new Constraint(state, state.readable().rows.named(name)));
  }

  public QConstraint getQConstr(int index) throws CoptException {
    return Calls.get(() -> new QConstraint(state, state.readable().quadraticRows.get(index)));
  }

  public Sos getSos(int index) throws CoptException {
    return Calls.get(() -> new Sos(state, state.readable().sets.get(index)));
  }

  public GenConstr getGenConstr(int index) throws CoptException {
    return Calls.get(() -> new GenConstr(state, state.readable().indicators.get(index)));
  }

  public double getCoeff(Constraint constr, Var var) throws CoptException {
    return Calls.get(() -> state.readable().matrix().get(constr.part, var.part));
  }

  /** A constraint's terms. The first call after a change of coefficients reads the whole matrix. */
  public Expr getRow(Constraint constr) throws CoptException {
    Terms terms = Calls.get(() -> state.readable().matrix().row(constr.part));
    Expr row = new Expr();
    for (int term = 0; term < terms.size(); term++) {
      row.addTerm(new Var(state, terms.variable(term)), terms.value(term));
    }
    return row;
  }

  /** An {@link IntAttr}, or another attribute that {@link Model#requestAttr} asked for. */
  public int getIntAttr(String name) throws CoptException {
    return Calls.get(() -> ModelAttributes.integer(state, name));
  }

  /** A {@link DblAttr}, or another attribute that {@link Model#requestAttr} asked for. */
  public double getDblAttr(String name) throws CoptException {
    return Calls.get(() -> ModelAttributes.number(state, name));
  }

  /** {@link Var#get} for each variable. */
  public double[] get(String info, VarArray vars) throws CoptException {
    return each(vars.parts(), variable -> PartInfo.get(state, variable, info));
  }

  public double[] get(String info, Var[] vars) throws CoptException {
    return get(info, new VarArray(vars));
  }

  /** {@link Constraint#get} for each constraint. */
  public double[] get(String info, ConstrArray constrs) throws CoptException {
    return each(constrs.parts(), row -> PartInfo.get(state, row, info));
  }

  public double[] get(String info, Constraint[] constrs) throws CoptException {
    return get(info, new ConstrArray(constrs));
  }

  /** The value of each variable. */
  public double[] getSolution() throws CoptException {
    return Calls.get(() -> RunResults.toArray(state.results().values()));
  }

  /** The basis status of each variable. */
  public int[] getColBasis() throws CoptException {
    return Calls.get(() -> statuses(state.results().basis().columns()));
  }

  /** The basis status of each linear constraint. */
  public int[] getRowBasis() throws CoptException {
    return Calls.get(() -> statuses(state.results().basis().rows()));
  }

  /** The objective of a solution in the pool, which holds {@link IntAttr#PoolSols} of them. */
  public double getPoolObjVal(int solution) throws CoptException {
    return Calls.get(() -> state.results().poolObjective(solution));
  }

  public double[] getPoolSolution(int solution, VarArray vars) throws CoptException {
    DoubleBuffer values = Calls.get(() -> state.results().poolValues(solution));
    return each(vars.parts(), variable -> values.get(state.indexOf(variable)));
  }

  /**
   * What to know before trusting the last result: the guesses made in reading the model's file, the
   * engine's warnings, and each kind of condition that its solution violates.
   */
  public List<String> getWarnings() {
    return state.warnings();
  }

  /**
   * What backs the status of the last solve, apart from the solver's word: {@code certificate},
   * {@code second search} or {@code solution}. Empty if nothing does.
   */
  public Optional<String> getChecked() {
    return state.results().checked().label();
  }

  /**
   * The engine that gave the last run's result, as in {@code scip:10.0.0}. It may differ from
   * {@link Envr#getEngine}.
   */
  public Optional<String> getEngine() {
    return state.results().last().map(result -> result.engine().toString());
  }

  /** Who or what stopped the last run before its end, such as an administrator. */
  public Optional<String> getStoppedBy() {
    return state.results().last().map(JobResult::stoppedBy);
  }

  /** The id by which the cluster knows the last run. */
  public Optional<String> getJobId() {
    return state.results().last().map(JobResult::job);
  }

  private static <T> double[] each(List<T> parts, ToDoubleFunction<T> value) throws CoptException {
    return Calls.get(() -> parts.stream().mapToDouble(value).toArray());
  }

  private static int[] statuses(ByteBuffer codes) {
    return IntStream.range(0, codes.limit()).map(codes::get).toArray();
  }
}
