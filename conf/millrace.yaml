# Millrace needs no settings to run. These are the usual ones to change, shown with their defaults;
# docs/configuration.md has them all. MILLRACE_* variables override this file, and flags both.

# Where the node keeps everything. A relative path starts at the working directory.
# data_dir: data

# What the CQL and admin ports bind to. There is no authentication, so an address off loopback
# also needs allow_unauthenticated.
# address: 127.0.0.1
# allow_unauthenticated: off
# port: 9042
# admin.port: 9180

# The most that the whole process keeps resident, such as 4g. auto is half of the machine's
# memory, or 90% of a container's limit.
# memory: auto

# Threads that serve requests. auto is one for each core that the process may use.
# shards: auto

# cluster_name: Millrace
# datacenter: datacenter1
# rack: rack1

# log.level: info
