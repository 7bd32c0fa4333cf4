# Creates MYSQL_DATABASE, and MYSQL_USER with MYSQL_PASSWORD and all rights on it, and runs the SQL files in
# /docker-entrypoint-initdb.d. Arguments go to the server. It starts empty each time.
set -eu
server="--no-defaults --user=root --datadir=/var/lib/mysql --skip-name-resolve"
cat - /docker-entrypoint-initdb.d/*.sql >/tmp/init.sql <<SQL
CREATE DATABASE \`$MYSQL_DATABASE\`;
CREATE USER '$MYSQL_USER'@'%' IDENTIFIED BY '$MYSQL_PASSWORD';
GRANT ALL ON \`$MYSQL_DATABASE\`.* TO '$MYSQL_USER'@'%';
SQL
mysqld $server --initialize-insecure
exec mysqld $server --init-file=/tmp/init.sql "$@"
