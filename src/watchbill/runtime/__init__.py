"""`watchbill run`: turns changes in a cluster into Ansible runs. It knows no kind by name."""
