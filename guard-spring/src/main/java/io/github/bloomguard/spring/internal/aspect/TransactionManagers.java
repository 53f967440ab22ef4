package io.github.bloomguard.spring.internal.aspect;

import io.github.bloomguard.spring.internal.plan.Framework;
import io.github.bloomguard.spring.internal.plan.Key;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

/**
 * Finds transaction managers that the application has written itself. One may pick a schema or a role as a transaction
 * begins, which an answer by the aspect would skip.
 */
public record TransactionManagers(ListableBeanFactory beans) implements Framework {

    @Override
    public @Nullable String obstacle(Predicate<@Nullable DataSource> reaches, @Nullable Key key) {
        return beans.getBeanProvider(PlatformTransactionManager.class).stream()
                .flatMap(manager -> Stream.<Object>concat(
                        Stream.of(manager),
                        manager instanceof ConfigurableTransactionManager observed
                                ? observed.getTransactionExecutionListeners().stream()
                                : Stream.empty()))
                .map(part -> AopUtils.getTargetClass(part).getName())
                .filter(name -> !name.startsWith("org.springframework."))
                .map(name -> name + " may prepare each transaction, as for a tenant")
                .findFirst()
                .orElse(null);
    }
}
