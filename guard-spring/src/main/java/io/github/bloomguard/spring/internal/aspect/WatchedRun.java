package io.github.bloomguard.spring.internal.aspect;

import io.github.bloomguard.jdbc.internal.catalog.TableKey;
import io.github.bloomguard.jdbc.internal.plugin.MethodCall;
import io.github.bloomguard.spi.Comparison;
import io.github.bloomguard.spring.internal.plan.Framework;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** One call with absent keys, which runs while the plugin reports what it sends. Only its own thread reports. */
final class WatchedRun implements MethodCall.Watcher {
    private static final String ATTRIBUTE = WatchedRun.class.getName();

    /** The innermost advice of a guarded bean. It tells a method that ran from one whose cache answered. */
    static final MethodInterceptor NOTICE_METHOD = call -> {
        if (call instanceof ProxyMethodInvocation proxied
                && proxied.getUserAttribute(ATTRIBUTE) instanceof WatchedRun run) {
            run.reachedMethod = true;
        }
        return call.proceed();
    };

    private final TableKey columns;
    private final List<? extends @Nullable Object> keys;
    private final @Nullable Comparison comparison;
    private final List<Framework> frameworks;
    private final boolean knownQuery;

    private volatile boolean reachedMethod;
    private boolean lookedUp;
    private boolean unparsed;
    private boolean comparedOtherwise;
    private @Nullable String breach;

    /** With {@code knownQuery}, a mapping has shown that what the method sends is a lookup, though the plugin cannot tell. */
    WatchedRun(
            MethodInvocation call,
            TableKey columns,
            List<? extends @Nullable Object> keys,
            @Nullable Comparison comparison,
            List<Framework> frameworks,
            boolean knownQuery) {
        this.columns = columns;
        this.keys = keys;
        this.comparison = comparison;
        this.frameworks = frameworks;
        this.knownQuery = knownQuery;
        if (call instanceof ProxyMethodInvocation proxied) {
            proxied.setUserAttribute(ATTRIBUTE, this);
        }
    }

    @Override
    public void lookedUp(List<? extends @Nullable Object> sent, @Nullable Comparison by, @Nullable String sql) {
        lookedUp = true;
        comparedOtherwise |= by != comparison || !new HashSet<>(keys).containsAll(sent);
        if (!canonical(keys).containsAll(canonical(sent))) {
            breached("it looked up another key than the one it was given");
        }
        for (Framework framework : frameworks) {
            breached(sql == null ? null : framework.obstacleIn(sql));
        }
    }

    @Override
    public void sentUnparsed() {
        unparsed = true;
    }

    @Override
    public void didOtherWork() {
        if (knownQuery) {
            lookedUp = true;
            return;
        }

        breached("it sent a statement that is no lookup of this key"
                + (columns.ignoresCase(0) ? "" : " (one with lower or upper needs ignoreCase)"));
    }

    private void breached(@Nullable String reason) {
        breach = breach != null ? breach : reason;
    }

    /** What the method did that a plain lookup does not, or null. */
    @Nullable
    String breach() {
        return breach;
    }

    boolean hasLookedUp() {
        return lookedUp;
    }

    boolean hasUnparsed() {
        return unparsed;
    }

    boolean hasReachedMethod() {
        return reachedMethod;
    }

    /** Whether it asked in another way or another spelling than the aspect, so that a key confirmed for one is not for both. */
    boolean hasComparedOtherwise() {
        return comparedOtherwise;
    }

    /** The same number is the same key, whatever its width. */
    private Set<String> canonical(List<? extends @Nullable Object> values) {
        return values.stream()
                .map(value -> value == null ? null : columns.canonical(value))
                .map(canonical -> canonical == null ? "" : "=" + canonical)
                .collect(Collectors.toSet());
    }
}
