# shellcheck shell=bash
# A browser for the dashboard's tests, curl for the manual's example, and promtool, which comes with
# the Prometheus server. That package would start the server, unless a policy file forbids it.
debian chromium chromium-driver curl fonts-dejavu-core
if ! command -v promtool >/dev/null; then
  if [[ ! -x $TOOLS/prometheus/usr/bin/promtool ]]; then
    apt-get update -qq
    (cd "$TOOLS" && apt-get download -qq prometheus && dpkg-deb -x prometheus_*.deb prometheus && rm prometheus_*.deb)
  fi
  export PATH=$TOOLS/prometheus/usr/bin:$PATH
fi

# A stock reverse proxy. Its package would start a service too, so it is only unpacked.
debian libcrypt1 libpcre2-8-0 zlib1g
if [[ ! -x $TOOLS/nginx/usr/sbin/nginx ]]; then
  apt-get update -qq
  (cd "$TOOLS" && apt-get download -qq nginx && dpkg-deb -x nginx_*.deb nginx && rm nginx_*.deb)
fi
export PATH=$TOOLS/nginx/usr/sbin:$PATH
