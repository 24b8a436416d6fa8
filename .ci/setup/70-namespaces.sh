# shellcheck shell=bash
# For the hosts that a test makes of network namespaces.
debian iproute2
