# shellcheck shell=bash
# The dashboard's type checker and linter.
command -v npm >/dev/null || debian nodejs npm

export COPTCLUSTER_TEST_DASHBOARD_TOOLS=$TOOLS/dashboard
if ! cmp -s cluster-server/dashboard-checks/package-lock.json "$COPTCLUSTER_TEST_DASHBOARD_TOOLS/installed"; then
  mkdir -p "$COPTCLUSTER_TEST_DASHBOARD_TOOLS"
  cp cluster-server/dashboard-checks/package{,-lock}.json "$COPTCLUSTER_TEST_DASHBOARD_TOOLS"
  npm ci --prefix "$COPTCLUSTER_TEST_DASHBOARD_TOOLS" --ignore-scripts --no-audit --no-fund --loglevel error
  cp cluster-server/dashboard-checks/package-lock.json "$COPTCLUSTER_TEST_DASHBOARD_TOOLS/installed"
fi
