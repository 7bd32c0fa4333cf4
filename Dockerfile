ARG STOCK_IMAGE=quay.io/operator-framework/ansible-operator:v1.42.3
ARG PYTHON_IMAGE=docker.io/library/python:3.12-slim-bookworm

# `watchbill run`, on a Debian image with Python. Build it with --target run.
FROM ${PYTHON_IMAGE} AS run
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && ln -sf /usr/bin/tini /tini \
    && useradd --uid 1001 --gid 0 --no-create-home --home-dir /tmp ansible
# Dependencies get a layer of their own, so that a change to the source does not install them again.
COPY pyproject.toml /usr/src/watchbill/
COPY requirements /usr/src/watchbill/requirements
COPY tools/install_in_image.py /usr/src/watchbill/tools/
RUN python3 /usr/src/watchbill/tools/install_in_image.py dependencies requirements/dev.txt
COPY . /usr/src/watchbill
RUN python3 /usr/src/watchbill/tools/install_in_image.py watchbill
# The root file system is read-only, and /tmp is a volume.
ENV HOME=/tmp ANSIBLE_REMOTE_TMP=/tmp/.ansible/tmp
USER 1001
ENTRYPOINT ["/tini", "--", "watchbill", "run"]

# The default: operator-sdk's runtime. The sidecar, `watchbill watch`, uses the same image.
FROM ${STOCK_IMAGE} AS stock
USER root
COPY pyproject.toml /usr/src/watchbill/
COPY requirements /usr/src/watchbill/requirements
COPY tools/install_in_image.py /usr/src/watchbill/tools/
# The base image has had its pip removed.
RUN python3 -m ensurepip \
    && python3 /usr/src/watchbill/tools/install_in_image.py dependencies requirements/stock.txt
COPY . /usr/src/watchbill
RUN python3 /usr/src/watchbill/tools/install_in_image.py watchbill \
    && python3 -m pip uninstall --yes pip
ENV HOME=/tmp ANSIBLE_REMOTE_TMP=/tmp/.ansible/tmp ANSIBLE_GATHERING=explicit
USER 1001
ENTRYPOINT ["/tini", "--", "watchbill", "stock"]
