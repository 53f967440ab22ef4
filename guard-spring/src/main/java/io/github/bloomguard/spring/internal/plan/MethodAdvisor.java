package io.github.bloomguard.spring.internal.plan;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;

/** Advises the methods that carry one annotation, and tells which of them no proxy can intercept. */
public abstract class MethodAdvisor extends StaticMethodMatcherPointcutAdvisor {
    private final transient Function<Class<?>, Set<Method>> annotated;

    /**
     * Sets the advisor up. The subclass sets the advice.
     *
     * @param subclassing whether proxies extend a bean's class even where it has interfaces
     * @param annotated gives a class's annotated methods, each as {@link Declaration#canonical} names it
     */
    @SuppressWarnings("this-escape")
    protected MethodAdvisor(int order, boolean subclassing, Function<Class<?>, Set<Method>> annotated) {
        this.annotated = annotated;
        setOrder(order);
        setClassFilter(type -> !annotated.apply(type).isEmpty()
                && (Proxy.isProxyClass(type)
                        || (!subclassing && type.getInterfaces().length > 0)
                        || canBeSubclassed(type)));
    }

    @Override
    public final boolean matches(Method method, Class<?> type) {
        return annotated.apply(type).contains(Declaration.canonical(method, type));
    }

    /** Returns the layer of a bean's proxies that has this advisor, or null. */
    public final @Nullable Advised proxyIn(@Nullable Object bean) {
        for (Object layer = bean; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            if (proxy.indexOf(this) >= 0) {
                return proxy;
            }
        }
        return null;
    }

    /**
     * Returns why a method is not intercepted, or null if it is.
     *
     * @param proxy null to assume a subclass, as for a bean that is no singleton
     */
    public static @Nullable String whyNotIntercepted(@Nullable Advised proxy, Class<?> type, Method method) {
        boolean subclassed = proxy == null || AopUtils.isCglibProxy(proxy);
        int hindering =
                method.getModifiers() & (Modifier.PRIVATE | Modifier.STATIC | (subclassed ? Modifier.FINAL : 0));
        if (hindering != 0) {
            return "a " + Modifier.toString(hindering) + " method cannot be proxied";
        }
        if (proxy == null || subclassed) {
            return Modifier.isFinal(type.getModifiers()) ? "a final class cannot be proxied" : null;
        }
        boolean declared = Arrays.stream(proxy.getProxiedInterfaces())
                .flatMap(each -> Arrays.stream(each.getMethods()))
                .anyMatch(each -> Declaration.canonical(each, type).equals(method));
        return declared ? null : "its bean is proxied by interface, and none declares it";
    }

    /** CGLIB fails on a final class, and a final method would run on the proxy's empty fields. */
    private boolean canBeSubclassed(Class<?> type) {
        return !Modifier.isFinal(type.getModifiers())
                && annotated.apply(type).stream()
                        .mapToInt(Method::getModifiers)
                        .noneMatch(modifiers -> Modifier.isFinal(modifiers)
                                && !Modifier.isStatic(modifiers)
                                && !Modifier.isPrivate(modifiers));
    }
}
