package io.github.bloomguard.benchmarks.cost;

import io.github.bloomguard.benchmarks.database.Engine;
import io.github.bloomguard.benchmarks.database.Engines;
import io.github.bloomguard.benchmarks.database.Server;
import io.github.bloomguard.benchmarks.database.Setup;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A server, with its sides and their outside writers. */
final class Stage implements AutoCloseable {
    private final Server server = Engines.chosen().start(Engine.Use.LOOKUPS);

    final Rounds rounds;
    private final List<Side> sides = new ArrayList<>();
    private final List<Connection> connections = new ArrayList<>();

    Stage() throws SQLException {
        rounds = new Rounds(server);
    }

    int port() {
        return server.port();
    }

    List<Side> sides(List<Setup> setups, Tables tables, int instances, int port) throws SQLException {
        List<Side> started = new ArrayList<>();
        for (Setup setup : setups) {
            started.add(side(setup, tables, instances, port));
        }
        return started;
    }

    /** Starts a side whose instances connect to this port, which may be a relay's. */
    Side side(Setup setup, Tables tables, int instances, int port) throws SQLException {
        Side side = new Side(server, setup, tables);
        sides.add(side);
        side.start(instances, port);
        return side;
    }

    /** Prepares a statement in autocommit on a connection that is charged to the side. */
    PreparedStatement prepare(Side side, String sql) throws SQLException {
        return connect(side.url).prepareStatement(sql);
    }

    /** Returns a call that commits this write to the side's database, and is not charged to the side. */
    Client.Call outsideWriter(Side side, String sql) throws SQLException {
        return connect(server.adminUrl(side.url)).prepareStatement(sql)::executeUpdate;
    }

    private Connection connect(String url) throws SQLException {
        Connection connection = DriverManager.getConnection(url);
        connections.add(connection);
        return connection;
    }

    @Override
    public void close() throws SQLException {
        try (server;
                rounds) {
            sides.forEach(Side::close);
            for (Connection connection : connections) {
                connection.close();
            }
        }
    }
}
