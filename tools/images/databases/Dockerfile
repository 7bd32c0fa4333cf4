# Debian's Redis and MariaDB, standing in for the official images that the Spinnaker examples name.
ARG BASE

FROM ${BASE} AS redis
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /data
# The official image also turns protected mode off.
CMD ["redis-server", "--protected-mode", "no"]

FROM ${BASE} AS mariadb
RUN apt-get update \
    && apt-get install --yes --no-install-recommends mariadb-client-core mariadb-server-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system mysql \
    && install --directory --owner=mysql /run/mysqld /var/lib/mysql
COPY mariadb-entrypoint.sh /
ENTRYPOINT ["sh", "/mariadb-entrypoint.sh"]
