package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Server;
import io.github.bloomguard.benchmarks.database.Setup;
import io.github.bloomguard.benchmarks.database.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** One side of a comparison: a database of its own, and the instances that use it. */
final class Side implements AutoCloseable {
    private static final int LONE_POOL = 10;
    private static final int FLEET_POOL = 4;

    final Setup setup;
    final Tables tables;
    final String url;
    private final List<Instance> instances = new ArrayList<>();

    /** Creates the database and, if it is to be guarded, its watches. */
    Side(Server server, Setup setup, Tables tables) throws SQLException {
        this.setup = setup;
        this.tables = tables;
        url = server.createDatabase();
        tables.create(url);
        if (setup != Setup.UNGUARDED) {
            new Instance(url, tables, 2, List.of("initialize-schema=always")).close();
        }
        if (setup == Setup.LEASES) {
            server.allowLeases(url);
        }
    }

    /** Starts instances that reach the database on this port, and warms each of their backends on every table. */
    void start(int count, int port) throws SQLException {
        List<String> properties = List.of(setup == Setup.UNGUARDED ? "mode=off" : "max-staleness=" + setup.staleness());
        String route = url.replaceFirst(":\\d+/", ":" + port + "/");
        while (instances.size() < count) {
            Instance instance = new Instance(route, tables, count == 1 ? LONE_POOL : FLEET_POOL, properties);
            instances.add(instance);
            instance.prepare();
        }
    }

    String database() {
        return Sql.database(url);
    }

    /** Asks any instance for a key that is absent from any table. */
    void lookUp() {
        lookUp(ThreadLocalRandom.current().nextInt(tables.count()));
    }

    void lookUp(int table) {
        instances.get(ThreadLocalRandom.current().nextInt(instances.size())).lookUp(table);
    }

    void requireReady() throws InterruptedException {
        if (setup != Setup.UNGUARDED) {
            for (Instance instance : instances) {
                instance.requireReady();
            }
        }
    }

    @Override
    public void close() {
        instances.forEach(Instance::close);
        instances.clear();
    }
}
