package io.github.bloomguard.redis.internal;

import static io.github.bloomguard.redis.internal.Fleet.soon;

import io.github.bloomguard.servers.RedisServer;
import java.sql.SQLException;
import java.util.List;

/** What an operator sees of the filters on a server. */
final class Stored {
    private Stored() {}

    static List<String> shards(RedisServer server) {
        return server.command("KEYS", "bloom-guard:*}").lines().toList();
    }

    static long stamp(RedisServer server, String shard) {
        return Long.parseLong(server.command("BITFIELD_RO", shard, "GET", "i64", "0"));
    }

    /** Waits until the shards of one server have every row so far. */
    static void awaitFlush(Fleet fleet, RedisServer server) throws SQLException {
        long next = fleet.nextTransaction();
        soon().until(() -> {
            Fleet.endsLookups(fleet.guards.get(0));
            return shards(server).stream().allMatch(shard -> stamp(server, shard) >= next || isReplaced(server, shard));
        });
    }

    static boolean isReplaced(RedisServer server, String shard) {
        return Long.parseLong(server.command("TTL", shard)) <= GenerationRegistry.GRACE.toSeconds();
    }
}
