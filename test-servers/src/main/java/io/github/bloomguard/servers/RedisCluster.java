package io.github.bloomguard.servers;

import static io.github.bloomguard.servers.ServerHome.HOST;

import java.util.ArrayList;
import java.util.List;

/** A Redis Cluster of three primaries on loopback, each with a third of the slots. */
public final class RedisCluster implements AutoCloseable {
    private static final int PRIMARIES = 3;
    private static final int SLOTS = 16_384;

    private final List<String> settings;
    private final List<RedisServer> servers = new ArrayList<>();

    private RedisCluster(List<String> settings) {
        this.settings = settings;
    }

    /** Starts one with further lines of redis.conf, and waits until every node serves. */
    public static RedisCluster start(String... settings) {
        RedisCluster cluster = new RedisCluster(List.of(settings));
        try {
            for (int node = 0; node < PRIMARIES; node++) {
                int first = SLOTS * node / PRIMARIES;
                int last = SLOTS * (node + 1) / PRIMARIES - 1;
                cluster.join().command("CLUSTER", "ADDSLOTSRANGE", Integer.toString(first), Integer.toString(last));
            }
            cluster.servers.forEach(server -> server.await("cluster_state:ok", "CLUSTER", "INFO"));
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    /** Returns the three that began as primaries. */
    public List<RedisServer> nodes() {
        return List.copyOf(servers.subList(0, PRIMARIES));
    }

    /** Adds a replica of a node, and waits until it has the data and the others know of it. */
    public RedisServer startReplicaOf(RedisServer primary) {
        String id = primary.command("CLUSTER", "MYID");
        RedisServer replica = join();
        replica.await("OK", "CLUSTER", "REPLICATE", id);
        replica.await("master_link_status:up", "INFO", "replication");
        nodes().forEach(node -> node.await(":" + replica.port() + "@", "CLUSTER", "REPLICAS", id));
        return replica;
    }

    @Override
    public void close() {
        servers.forEach(RedisServer::close);
    }

    private RedisServer join() {
        String bus = Integer.toString(ServerHome.freePort());
        List<String> all =
                new ArrayList<>(List.of("cluster-enabled yes", "cluster-port " + bus, "cluster-node-timeout 2000"));
        all.addAll(settings);
        RedisServer server = RedisServer.start(all.toArray(String[]::new));
        servers.add(server);
        server.command("CLUSTER", "SET-CONFIG-EPOCH", Integer.toString(servers.size()));
        for (RedisServer other : servers.subList(0, servers.size() - 1)) {
            other.command("CLUSTER", "MEET", HOST, Integer.toString(server.port()), bus);
        }
        return server;
    }
}
