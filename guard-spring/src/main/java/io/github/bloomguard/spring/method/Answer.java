package io.github.bloomguard.spring.method;

import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** What a method gives, or throws, when it finds nothing. */
public interface Answer {

    @Nullable
    Object to(MethodInvocation call) throws Throwable;
}
