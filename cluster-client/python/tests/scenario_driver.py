"""The Python client as the shared connection scenarios drive it.

distribution/src/test/resources/connection-scenarios.txt describes the commands and answers.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import coptcluster as cp
from coptcluster import COPT


def say(text):
    sys.stdout.write(f"{text}\n")


class Driver(cp.CallbackBase):
    env = model = job = None

    def do_open(self):
        self.env = cp.Envr()
        return self.env.getEngine()

    def do_wide(self, size):
        self.model = self.env.createModel("wide")
        self.model.addVars(int(size), ub=1, obj=1)
        self.model.addConstr(self.model.getVar(0) <= 5)
        self.model.setObjSense(COPT.MAXIMIZE)

    def do_read(self, file):
        self.model = self.env.createModel("read")
        self.model.read(file)
        self.model.setCallback(self)

    def do_bound(self, value):
        self.model.getVar(0).ub = float(value)

    def do_solve(self):
        model = self.model
        model.solve()
        objective = round(model.objval) if model.hassol else "none"
        return f"status {model.status} objective {objective} job {model.getJobId()}"

    def do_objective(self):
        return round(self.model.objval)

    def do_write(self, file):
        self.model.write(file)

    def do_crowd(self, size):
        with ExitStack() as envs:
            models = [envs.enter_context(cp.Envr()).createModel() for _ in range(int(size))]
            for number, model in enumerate(models):
                model.addVar(lb=number, obj=1)
            for number, model in 2 * list(enumerate(models)):
                model.solve()
                assert model.objval == number

    def do_submit(self, file):
        self.job = cp.BatchQueue().submit(file)

    def do_follow(self):
        for line in cp.BatchQueue().readLog(self.job, follow=True):
            say(line)

    def do_wait(self):
        return cp.BatchQueue().waitFor(self.job).status

    def cancel(self):
        cp.BatchQueue().cancel(self.job)

    def do_close(self):
        if self.env is not None:
            self.env.close()

    def callback(self):
        say("incumbent")

    def obey(self, command, *arguments):
        try:
            say(f"{command} done {getattr(self, f'do_{command}')(*arguments) or ''}")
        except cp.CoptError as error:
            say(f"{command} failed {error.retcode} {error.message}")
        except Exception as error:
            say(f"driver crashed: {error!r}")


def main():
    driver = Driver()
    with ThreadPoolExecutor(1) as worker:
        for line in sys.stdin:
            if line.strip() == "interrupt":
                driver.model.interrupt()
            elif line.strip() == "cancel":
                driver.cancel()
            else:
                worker.submit(driver.obey, *line.split())


if __name__ == "__main__":
    main()
