package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;

/** Refuses the methods of frameworks that no other mapping has claimed, since they have absent answers of their own. */
public final class UnmodelledFrameworks implements Mapping, Ordered {

    @Override
    public @Nullable Finder finder(Object target, Method method) {
        if (!method.isDefault()
                && Proxy.isProxyClass(target.getClass())
                && Proxy.getInvocationHandler(target).getClass().getName().contains("batis")) {
            throw refusal("mappers that are not plain MyBatis on mybatis-spring");
        }
        if (target instanceof Advised proxy && isRepository(proxy) && !isModelled(proxy)) {
            throw refusal("Spring Data repositories other than JDBC, and JPA on Hibernate,");
        }
        return null;
    }

    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    private static boolean isRepository(Advised proxy) {
        return Arrays.stream(proxy.getAdvisors())
                .anyMatch(advisor -> advisor.getAdvice().getClass().getName().startsWith("org.springframework.data."));
    }

    private static boolean isModelled(Advised proxy) {
        for (Class<?> type = proxy.getTargetClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("org.springframework.data.jdbc.repository.support.SimpleJdbcRepository")) {
                return true;
            }
            if (type.getName().equals("org.springframework.data.jpa.repository.support.SimpleJpaRepository")) {
                return ClassUtils.isPresent("org.hibernate.Session", type.getClassLoader());
            }
        }
        return false;
    }

    private static GuardException refusal(String what) {
        return new GuardException(
                what + " are not supported. Annotate a method of your own that calls this one, with table and column.");
    }
}
