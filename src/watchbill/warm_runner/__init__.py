"""`watchbill-warm`: warm workers behind the `ansible-runner` that operator-sdk's runtime starts for each run.

    ansible-operator -> client -> server (ansible-runner's half) -> worker (ansible-playbook's half)

It runs in other operators' images, so it imports nothing that the stock image lacks.
"""
