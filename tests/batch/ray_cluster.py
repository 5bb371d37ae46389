"""Run a two-node Ray cluster on loopback, print its address, and stop it when standard input closes."""

import sys

from ray.cluster_utils import Cluster

NODE = {"node_ip_address": "127.0.0.1", "num_cpus": 1, "include_dashboard": False, "dashboard_agent_listen_port": 0}

if __name__ == "__main__":
    cluster = Cluster(initialize_head=True, head_node_args={**NODE, "no_monitor": True})
    cluster.add_node(**NODE)
    print(cluster.address, flush=True)
    sys.stdin.read()
    cluster.shutdown()
