# Does as much of what the official image does as the examples rely on: on an empty volume it creates MARIADB_DATABASE,
# and MARIADB_USER with MARIADB_PASSWORD and all rights on it. Arguments go to the server.
# Unlike there, root has no password, and logs in only through the socket.
set -eu
: "${MARIADB_ROOT_PASSWORD:-${MARIADB_RANDOM_ROOT_PASSWORD:?the official image does not start without a root password}}"
server="--no-defaults --user=mysql --datadir=/var/lib/mysql --skip-name-resolve"

if [ ! -d /var/lib/mysql/mysql ]; then
    chown mysql /var/lib/mysql
    mariadb-install-db $server --skip-test-db
    mariadbd $server "$@" --bootstrap <<SQL
FLUSH PRIVILEGES;
CREATE DATABASE \`$MARIADB_DATABASE\`;
CREATE USER '$MARIADB_USER'@'%' IDENTIFIED BY '$MARIADB_PASSWORD';
GRANT ALL ON \`$MARIADB_DATABASE\`.* TO '$MARIADB_USER'@'%';
SQL
fi
exec mariadbd $server "$@"
