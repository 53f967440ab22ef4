package io.github.bloomguard.spring;

import java.util.UUID;

class H2ReplayTest extends ReplayContract {
    @Override
    String createDatabase() {
        return "jdbc:h2:mem:" + UUID.randomUUID();
    }
}
