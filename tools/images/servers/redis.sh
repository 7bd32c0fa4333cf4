# As in the official image, the data is in /data by default, and protected mode is off.
set -eu
mkdir -p /data
cd /data
[ $# -gt 0 ] || set -- redis-server
exec "$@" --protected-mode no
