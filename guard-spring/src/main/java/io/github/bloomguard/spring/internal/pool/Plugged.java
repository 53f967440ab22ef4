package io.github.bloomguard.spring.internal.pool;

import io.github.bloomguard.jdbc.internal.plugin.JdbcPlugin;
import org.springframework.aop.RawTargetAccess;
import org.springframework.core.InfrastructureProxy;

/** The proxy of a pool, whose connections come from the JDBC plugin. */
public interface Plugged extends InfrastructureProxy, RawTargetAccess {
    JdbcPlugin bloomGuardPlugin();

    /** Returns the pool. Spring then binds one transaction to both, whichever of the two a bean holds. */
    @Override
    Object getWrappedObject();
}
