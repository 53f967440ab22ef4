package io.github.bloomguard.redis;

import io.github.bloomguard.servers.RedisCluster;
import io.github.bloomguard.servers.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import org.junit.jupiter.api.Test;

class SharingTest {
    @Test
    void guardsATableFromOneServer() throws Exception {
        try (RedisServer redis = RedisServer.start("requirepass secret");
                RedisClient client = RedisClient.create(redis.url());
                Fleet fleet = new Fleet(client, 1_000)) {
            fleet.join();
            fleet.insert(1_001, 1_100);
            fleet.assertRight();
        }
    }

    @Test
    void guardsATableFromACluster() throws Exception {
        try (RedisCluster redis = RedisCluster.start();
                RedisClusterClient client =
                        RedisClusterClient.create(redis.nodes().get(0).url());
                Fleet fleet = new Fleet(client, 1_000)) {
            fleet.join();
            fleet.insert(1_001, 1_100);
            fleet.assertRight();
        }
    }
}
