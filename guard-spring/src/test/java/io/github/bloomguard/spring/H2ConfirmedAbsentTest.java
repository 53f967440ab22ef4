package io.github.bloomguard.spring;

import java.util.UUID;

class H2ConfirmedAbsentTest extends ConfirmedAbsentContract {
    @Override
    String createDatabase() {
        return "jdbc:h2:mem:" + UUID.randomUUID();
    }
}
