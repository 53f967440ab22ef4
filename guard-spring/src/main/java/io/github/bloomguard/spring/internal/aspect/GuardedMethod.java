package io.github.bloomguard.spring.aop;

import io.github.bloomguard.Caller;
import io.github.bloomguard.Guard;
import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.method.Declaration;
import io.github.bloomguard.spring.method.Key;
import io.github.bloomguard.spring.method.Lookup;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** A declaration on one bean, whose proxy is known to intercept it. */
public final class GuardedMethod {
    private final Declaration declaration;
    private final Object target;
    private final InnerAdvice inner;

    private GuardedMethod(Declaration declaration, Object target, InnerAdvice inner) {
        this.declaration = declaration;
        this.target = target;
        this.inner = inner;
    }

    /** The methods to guard, and whether others were left out because a test has mocked or spied on their bean. */
    public record Found(List<GuardedMethod> methods, boolean someMocked) {}

    /** Finds every guarded method, creating the lazy beans that have one, and refuses those that no proxy intercepts. */
    public static Found findAll(ConfigurableListableBeanFactory beans, GuardAdvisor advisor) {
        List<GuardedMethod> found = new ArrayList<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        boolean someMocked = false;
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type = name.startsWith("&") ? null : AutoProxyUtils.determineTargetClass(beans, name);
            if (type == null || advisor.declarationsOf(type).isEmpty()) {
                continue;
            }
            if (beans.isSingleton(name) && Mocks.standsIn(beans.getBean(name))) {
                someMocked = true;
                continue;
            }
            Declaration any = sorted(advisor.declarationsOf(type)).get(0);
            Advised proxy = any.attempt(() -> proxyOf(beans, name, type, advisor));
            Object target = Objects.requireNonNull(AopProxyUtils.getSingletonTarget(proxy));
            if (!seen.add(target)) {
                continue;
            }
            for (Declaration declaration : sorted(advisor.declarationsOf(target.getClass()))) {
                found.add(declaration.attempt(() -> {
                    requireIntercepted(declaration.method(), proxy, target);
                    return new GuardedMethod(declaration, target, InnerAdvice.of(proxy, advisor, declaration.method()));
                }));
            }
        }
        return new Found(found, someMocked);
    }

    public Declaration declaration() {
        return declaration;
    }

    /** The object behind the guard's proxy. For a repository, that is Spring Data's own proxy. */
    public Object target() {
        return target;
    }

    /** The guard converts a key before the inner advice has run, so that advice must not affect the converter. */
    public Lookup checked(Lookup lookup) {
        if (inner.mayChangeContext() && lookup.key().runsConverter()) {
            throw new GuardException("its key has a converter, which may depend on advice that runs after the guard."
                    + " Give that advice a higher precedence, such as @Order(0).");
        }
        return lookup;
    }

    /**
     * Prepares this method's calls.
     *
     * @param key the lookup's, in the order of the guard's columns
     * @param shadow whether every call goes through, to be compared with what the guard would have answered
     */
    public Plan plan(Lookup lookup, Key key, Guard guard, Caller caller, boolean shadow) {
        return new Plan(declaration.toString(), lookup, key, inner, guard, caller, shadow);
    }

    private static List<Declaration> sorted(Map<Method, Declaration> declarations) {
        return declarations.values().stream()
                .sorted(Comparator.comparing(Declaration::toString))
                .toList();
    }

    private static Advised proxyOf(ConfigurableListableBeanFactory beans, String name, Class<?> type, Advisor advisor) {
        if (!beans.isSingleton(name) || beans.containsBean("scopedTarget." + name)) {
            throw new GuardException("the bean '" + name + "' is not a singleton, so its instances cannot be checked"
                    + " at start-up. Move the method to a singleton.");
        }
        for (Object layer = beans.getBean(name);
                layer instanceof Advised proxy;
                layer = AopProxyUtils.getSingletonTarget(layer)) {
            if (proxy.indexOf(advisor) >= 0 && AopProxyUtils.getSingletonTarget(proxy) != null) {
                return proxy;
            }
        }
        if (Modifier.isFinal(type.getModifiers()) && !Proxy.isProxyClass(type)) {
            throw new GuardException("its class is final and cannot be proxied. Remove final.");
        }
        throw new GuardException("the bean '" + name + "' cannot be proxied: it was registered ready-made, or created"
                + " for a BeanPostProcessor. Define it as a bean, and inject it lazily into any post-processor.");
    }

    private static void requireIntercepted(Method method, Advised proxy, Object target) {
        int modifiers = method.getModifiers();
        boolean subclassed = AopUtils.isCglibProxy(proxy);
        int hindering = modifiers & (Modifier.PRIVATE | Modifier.STATIC | (subclassed ? Modifier.FINAL : 0));
        if (hindering != 0) {
            throw new GuardException("a " + Modifier.toString(hindering)
                    + " method cannot be proxied. Make it a public instance method that is not final.");
        }
        if (!subclassed
                && Arrays.stream(proxy.getProxiedInterfaces())
                        .flatMap(type -> Arrays.stream(type.getMethods()))
                        .noneMatch(each ->
                                Declaration.canonical(each, target.getClass()).equals(method))) {
            throw new GuardException(
                    "it cannot be proxied, since the bean is proxied by interface and none declares it."
                            + " Add it to one, or set spring.aop.proxy-target-class=true.");
        }
    }
}
