# Lets bubblewrap make the sandbox of Python nodes, at the price of a weaker container.
# See "Set up Python" in docs/install.md.
services:
  # Web runs Python too: for a node that is tried alone, and to check the settings.
  web: &sandbox
    security_opt:
      # Docker's system-call filter refuses new namespaces and mounts.
      - seccomp=unconfined
      # So does its AppArmor profile, for mounts.
      - apparmor=unconfined
      # The kernel mounts no new /proc while parts of the present one are covered.
      - systempaths=unconfined
  worker: *sandbox
