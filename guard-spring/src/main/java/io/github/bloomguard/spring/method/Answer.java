package io.github.bloomguard.spring.method;

import java.util.function.Predicate;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;

/** What a method gives, or throws, when it finds nothing. */
public interface Answer {

    @Nullable
    Object to(MethodInvocation call) throws Throwable;

    /** Lets the calls through that the method may reject, so that an absent key hides no exception. */
    default Answer unless(Predicate<MethodInvocation> mayBeRejected) {
        return call -> mayBeRejected.test(call) ? call.proceed() : to(call);
    }
}
