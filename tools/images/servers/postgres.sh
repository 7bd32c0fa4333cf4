# Creates POSTGRES_DB, and the superuser POSTGRES_USER with POSTGRES_PASSWORD, and runs the SQL files in
# /docker-entrypoint-initdb.d. It starts empty each time.
set -eu
if [ "$(id -u)" = 0 ]; then
    install --directory --owner=postgres /run/postgresql
    exec setpriv --reuid=postgres --regid=postgres --clear-groups sh "$0"
fi
export PATH="/usr/lib/postgresql/15/bin:$PATH" PGDATA=/var/lib/postgresql/data
echo "$POSTGRES_PASSWORD" >/tmp/password
initdb --username="$POSTGRES_USER" --pwfile=/tmp/password --encoding=UTF8 --auth-local=trust --no-sync
echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
echo "CREATE DATABASE $POSTGRES_DB;" | cat - /docker-entrypoint-initdb.d/*.sql | postgres --single postgres
exec postgres -c 'listen_addresses=*'
