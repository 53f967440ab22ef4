package io.github.bloomguard.benchmarks.proxy;

import java.util.Objects;
import java.util.Optional;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;

/** The timed calls. The bare ones go to a proxy whose only advice answers at once, which no guard can beat. */
@State(Scope.Thread)
public class Calls {
    /** JMH creates its states itself, and the application is too slow to start for each. */
    static @Nullable Shop running;

    private final Shop shop = Objects.requireNonNull(running);
    private final ProductIds bareBean = (ProductIds) bare(shop.bean);
    private final ProductRepository bareRepository = (ProductRepository) bare(shop.repository);
    private int next;

    @Benchmark
    public Object beanBare() {
        return bareBean.guarded(nextOf(shop.absent));
    }

    @Benchmark
    public Object beanRejected() {
        return shop.bean.guarded(nextOf(shop.absent));
    }

    @Benchmark
    public Object beanHit() {
        return shop.bean.cached(nextOf(shop.present));
    }

    @Benchmark
    public Object beanGuardedHit() {
        return shop.bean.both(nextOf(shop.present));
    }

    @Benchmark
    public Object repositoryBare() {
        return bareRepository.findGuardedBySku(nextOf(shop.absent));
    }

    @Benchmark
    public Object repositoryRejected() {
        return shop.repository.findGuardedBySku(nextOf(shop.absent));
    }

    @Benchmark
    public Object repositoryHit() {
        return shop.repository.findCachedBySku(nextOf(shop.present));
    }

    @Benchmark
    public Object repositoryGuardedHit() {
        return shop.repository.findBothBySku(nextOf(shop.present));
    }

    private String nextOf(String[] keys) {
        return keys[next++ & (Shop.KEYS - 1)];
    }

    private static Object bare(Object proxy) {
        ProxyFactory factory = new ProxyFactory(Objects.requireNonNull(AopProxyUtils.getSingletonTarget(proxy)));
        factory.addAdvice((MethodInterceptor) call -> Optional.empty());
        return factory.getProxy();
    }
}
