# `make image` in Watchbill's repository builds this image. Either of its runtimes will do.
ARG WATCHBILL_IMAGE=watchbill
FROM ${WATCHBILL_IMAGE}

ARG COLLECTIONS=/usr/share/ansible/collections/ansible_collections
COPY . ${COLLECTIONS}/$namespace/$role
ENV ANSIBLE_ROLES_PATH=${COLLECTIONS}/$namespace/$role/roles
# The operator then serves these kinds as well as Watchbill's, and needs no option for it.
USER root
RUN sed '/^---/d' ${COLLECTIONS}/$namespace/$role/watches.yaml >> ${COLLECTIONS}/watchbill/operator/watches.yaml
USER 1001
