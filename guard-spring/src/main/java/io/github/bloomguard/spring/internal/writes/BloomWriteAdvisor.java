package io.github.bloomguard.spring.internal.writes;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.internal.GuardedDatabase;
import io.github.bloomguard.jdbc.internal.writes.ApplicationFeed;
import io.github.bloomguard.jdbc.internal.writes.Writer;
import io.github.bloomguard.spring.BloomWrite;
import io.github.bloomguard.spring.internal.aspect.Mocks;
import io.github.bloomguard.spring.internal.plan.Declaration;
import io.github.bloomguard.spring.internal.plan.MethodAdvisor;
import io.github.bloomguard.spring.internal.plan.Problems;
import io.github.bloomguard.spring.internal.pool.DataSources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.Ordered;

/** Reports the keys of {@code @BloomWrite} methods. */
public final class BloomWriteAdvisor extends MethodAdvisor implements WriteHook {
    /** Outside the method's own transaction, which defaults to the lowest precedence. */
    private static final int ORDER = Ordered.LOWEST_PRECEDENCE - 9;

    private final transient ConfigurableListableBeanFactory beans;
    private final transient ApplicationHooks hooks;
    private transient volatile Map<WriteMethod, List<DeclaredWrite>> plans = Map.of();

    /** With {@code subclassing}, proxies extend a bean's class even where it has interfaces. */
    public BloomWriteAdvisor(ConfigurableListableBeanFactory beans, ApplicationHooks hooks, boolean subclassing) {
        super(ORDER, subclassing, type -> WriteMethod.allOf(type).keySet());
        this.beans = beans;
        this.hooks = hooks;
        setAdvice((MethodInterceptor) this::intercept);
    }

    @Override
    public void prepare(Map<ApplicationFeed, GuardedDatabase> feeds, DataSources dataSources, Problems problems) {
        Map<WriteMethod, List<DeclaredWrite>> next = new HashMap<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type = name.startsWith("&") ? null : AutoProxyUtils.determineTargetClass(beans, name);
            if (type == null || WriteMethod.allOf(type).isEmpty() || beans.containsBean("scopedTarget." + name)) {
                continue;
            }
            Object bean = beans.isSingleton(name) ? beans.getBean(name) : null;
            Advised proxy = proxyIn(bean);
            if (bean != null && proxy == null && Mocks.standsIn(bean)) {
                continue;
            }
            Class<?> target = proxy == null ? type : Objects.requireNonNullElse(proxy.getTargetClass(), type);
            for (WriteMethod method : WriteMethod.allOf(target).values()) {
                problems.attempt("@BloomWrite on " + method, () -> {
                    if ((bean != null && proxy == null) || whyNotIntercepted(proxy, target, method.method()) != null) {
                        throw new GuardException("it cannot be proxied. Make it a public instance method of a bean that"
                                + " Spring creates, with neither it nor its class final, and declared by an interface"
                                + " if the bean is proxied by interface.");
                    }
                    return next.put(method, method.plan(feeds, dataSources));
                });
            }
        }
        plans = next;
    }

    @Override
    public Set<String> namesOf(ApplicationFeed feed) {
        boolean written = plans.values().stream()
                .flatMap(List::stream)
                .anyMatch(write -> write.feed().equals(feed));
        return written ? Set.of(feed.key().table()) : Set.of();
    }

    private @Nullable Object intercept(MethodInvocation call) throws Throwable {
        Class<?> type = Objects.requireNonNull(call.getThis()).getClass();
        WriteMethod method =
                Objects.requireNonNull(WriteMethod.allOf(type).get(Declaration.canonical(call.getMethod(), type)));
        @Nullable Object[] arguments = call.getArguments();
        Writer writer = hooks.writers().open();
        if (CompletionStage.class.isAssignableFrom(call.getMethod().getReturnType())) {
            // The future may complete on another thread while the write is still in this thread's transaction.
            TransactionEnd.close(hooks.writers().open());
        }
        List<BiConsumer<@Nullable Object, Boolean>> endings = new ArrayList<>();
        BiConsumer<@Nullable Object, Boolean> end = (result, failed) -> {
            try {
                endings.forEach(ending -> ending.accept(result, failed));
            } finally {
                writer.release();
                TransactionEnd.close(writer);
            }
        };
        Object result;
        try {
            for (DeclaredWrite write : planOf(method, writer)) {
                write.before(writer, arguments);
                endings.add((value, failed) -> write.after(writer, arguments, value, failed));
            }
            result = call.proceed();
        } catch (Throwable failure) {
            end.accept(null, true);
            throw failure;
        }
        if (result instanceof CompletionStage<?> later) {
            var unused = later.whenComplete((value, failure) -> end.accept(value, failure != null));
        } else {
            end.accept(result, false);
        }
        return result;
    }

    private List<DeclaredWrite> planOf(WriteMethod method, Writer writer) {
        List<DeclaredWrite> plan = plans.get(method);
        if (plan != null) {
            return plan;
        }
        for (BloomWrite annotation : method.annotations().keySet()) {
            hooks.feedsOn(annotation.table().strip())
                    .forEach(feed -> writer.missed(
                            feed,
                            "the class of " + method + " was not known at start-up; declare its bean with that type"));
        }
        return List.of();
    }
}
