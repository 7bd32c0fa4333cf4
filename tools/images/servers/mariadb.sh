# On an empty volume it creates MARIADB_DATABASE, and MARIADB_USER with MARIADB_PASSWORD and all rights on it, and runs
# the SQL files in /docker-entrypoint-initdb.d. Arguments go to the server.
# Unlike in the official image, root has no password, and logs in only through the socket.
set -eu
: "${MARIADB_ROOT_PASSWORD:-${MARIADB_RANDOM_ROOT_PASSWORD:?the official image does not start without a root password}}"
server="--no-defaults --user=mysql --datadir=/var/lib/mysql --skip-name-resolve"
id mysql || useradd --system mysql
install --directory --owner=mysql /run/mysqld /var/lib/mysql

if [ ! -d /var/lib/mysql/mysql ]; then
    mariadb-install-db $server --skip-test-db
    mariadbd $server "$@" --bootstrap <<SQL
FLUSH PRIVILEGES;
CREATE DATABASE \`$MARIADB_DATABASE\`;
CREATE USER '$MARIADB_USER'@'%' IDENTIFIED BY '$MARIADB_PASSWORD';
GRANT ALL ON \`$MARIADB_DATABASE\`.* TO '$MARIADB_USER'@'%';
$(cat /docker-entrypoint-initdb.d/*.sql 2>/dev/null || true)
SQL
fi
exec mariadbd $server "$@"
