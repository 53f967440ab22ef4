package io.github.bloomguard.spring.internal.aspect;

import java.util.Objects;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Recognises Mockito's mocks and spies. An inline mock has the class of the real thing, so only Mockito can tell. */
public final class Mocks {
    private static final String MOCKITO = "org.mockito.Mockito";

    private Mocks() {}

    /** Whether the bean, or anything behind its proxies, is a mock or a spy. */
    public static boolean standsIn(Object bean) {
        if (!ClassUtils.isPresent(MOCKITO, null)) {
            return false;
        }
        var detailsOf =
                ClassUtils.getMethod(ClassUtils.resolveClassName(MOCKITO, null), "mockingDetails", Object.class);
        var isMock = ClassUtils.getMethod(detailsOf.getReturnType(), "isMock");
        for (Object layer = bean; layer != null; layer = AopProxyUtils.getSingletonTarget(layer)) {
            Object details = Objects.requireNonNull(ReflectionUtils.invokeMethod(detailsOf, null, layer));
            if (Boolean.TRUE.equals(ReflectionUtils.invokeMethod(isMock, details))) {
                return true;
            }
        }
        return false;
    }
}
