# Stands in for quay.io/operator-framework/ansible-operator: its Python packages, paths and user, and no pip.
# The real one is based on Red Hat's UBI, and splits site-packages between lib and lib64.
ARG BASE
FROM ${BASE}
COPY requirements.txt constraints.txt /tmp/
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tini \
    && rm -rf /var/lib/apt/lists/* \
    && cp /usr/bin/tini /tini \
    && python3 -m pip install --no-cache-dir --requirement /tmp/requirements.txt --constraint /tmp/constraints.txt \
    && python3 -m pip uninstall --yes pip \
    && rm /tmp/*.txt \
    && useradd --uid 1001 --gid 0 --create-home --home-dir /opt/ansible ansible \
    && mkdir /etc/ansible \
    && echo 'localhost ansible_connection=local' > /etc/ansible/hosts \
    && printf '[defaults]\nroles_path = /opt/ansible/roles\n' > /etc/ansible/ansible.cfg
COPY ansible-operator /usr/local/bin/
ENV HOME=/opt/ansible
WORKDIR /opt/ansible
USER 1001
