package io.github.bloomguard.spring.aop;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.spring.method.Answer;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.PointcutAdvisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * The advice between the guard and a method, which an absent answer skips.
 *
 * <p>Validation must not be skipped, yet Spring always puts it innermost. So the validators found here are run around
 * the absent answer. Classes are matched by name because their libraries are optional.
 *
 * @param ignoresKeys whether none of the advice would notice a collection of keys being shortened
 * @param mayChangeContext whether any is the application's own or changes thread, and so may set what a converter reads
 * @param propagations those of the transaction advice, which rejects some calls
 */
record InnerAdvice(
        List<MethodInterceptor> validators, boolean ignoresKeys, boolean mayChangeContext, Set<Integer> propagations) {
    private static final String BEAN_VALIDATOR =
            "org.springframework.validation.beanvalidation.MethodValidationInterceptor";
    private static final String NULL_VALIDATOR =
            "org.springframework.data.repository.core.support.MethodInvocationValidator";
    private static final Set<String> VALIDATORS = Set.of(BEAN_VALIDATOR, NULL_VALIDATOR);
    private static final Set<String> VIOLATIONS = Set.of(
            "jakarta.validation.ConstraintViolationException",
            "org.springframework.validation.method.MethodValidationException");
    private static final List<String> INDIFFERENT = List.of(
            "org.springframework.aop.interceptor.ExposeInvocationInterceptor",
            "org.springframework.dao.",
            "org.springframework.data.",
            "org.springframework.transaction.");

    static InnerAdvice of(Advised guarded, Advisor guard, Method method) {
        List<MethodInterceptor> validators = new ArrayList<>();
        boolean ignoresKeys = true;
        boolean mayChangeContext = false;
        Set<Integer> propagations = new HashSet<>();
        int from = guarded.indexOf(guard) + 1;
        for (Object layer = guarded; layer instanceof Advised proxy; layer = AopProxyUtils.getSingletonTarget(layer)) {
            Advisor[] advisors = proxy.getAdvisors();
            Class<?> type = Objects.requireNonNullElse(proxy.getTargetClass(), method.getDeclaringClass());
            for (Advisor advisor : Arrays.copyOfRange(advisors, from, advisors.length)) {
                if (advisor instanceof PointcutAdvisor selective
                        && !(selective.getPointcut().getClassFilter().matches(type)
                                && selective.getPointcut().getMethodMatcher().matches(method, type))) {
                    continue;
                }
                Advice advice = advisor.getAdvice();
                if (isA(advice, name -> name.startsWith("org.springframework.security."))) {
                    throw new GuardException(
                            "method security runs after the guard, which would answer callers who have"
                                    + " no access. Use @EnableMethodSecurity, or give the security advice a higher precedence.");
                }
                if (advice instanceof MethodInterceptor validator && isA(advice, VALIDATORS::contains)) {
                    validators.add(validator);
                }
                if (advice instanceof TransactionInterceptor transactional) {
                    Optional.ofNullable(transactional.getTransactionAttributeSource())
                            .map(source -> source.getTransactionAttribute(method, type))
                            .ifPresent(attribute -> propagations.add(attribute.getPropagationBehavior()));
                }
                mayChangeContext |= mayChangeContext(advice.getClass().getName());
                ignoresKeys &= INDIFFERENT.stream().anyMatch(advice.getClass().getName()::startsWith);
            }
            from = 0;
        }
        return new InnerAdvice(validators, ignoresKeys, mayChangeContext, propagations);
    }

    private static boolean mayChangeContext(String advice) {
        return advice.startsWith("org.springframework.aop.aspectj.")
                || advice.startsWith("org.springframework.scheduling.")
                || !(advice.startsWith("org.springframework.")
                        || advice.startsWith(InnerAdvice.class.getPackageName() + "."));
    }

    Answer around(Answer answer) {
        Answer wrapped = answer;
        for (int index = validators.size() - 1; index >= 0; index--) {
            MethodInterceptor validator = validators.get(index);
            Answer next = wrapped;
            wrapped = call -> validator.invoke(new Answered(call, next));
        }
        return wrapped;
    }

    /** Adds the calls that the transaction advice rejects. */
    Predicate<MethodInvocation> orRejects(Predicate<MethodInvocation> mayReject) {
        boolean mandatory = propagations.contains(TransactionDefinition.PROPAGATION_MANDATORY);
        boolean never = propagations.contains(TransactionDefinition.PROPAGATION_NEVER);
        return mandatory || never
                ? mayReject.or(
                        call -> TransactionSynchronizationManager.isActualTransactionActive() ? never : mandatory)
                : mayReject;
    }

    /** Whether this is how one of the validators refuses a call, which it would do around the absent answer too. */
    boolean isRefusal(Throwable thrown) {
        return (has(BEAN_VALIDATOR) && isA(thrown, VIOLATIONS::contains))
                || (has(NULL_VALIDATOR) && thrown instanceof IllegalArgumentException);
    }

    /** Whether this is what a repository makes of a null result that it may not return. */
    boolean standsForNull(Throwable thrown) {
        return has(NULL_VALIDATOR) && thrown instanceof EmptyResultDataAccessException;
    }

    private boolean has(String validator) {
        return validators.stream().anyMatch(each -> isA(each, validator::equals));
    }

    private static boolean isA(Object object, Predicate<String> name) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (name.test(type.getName())) {
                return true;
            }
        }
        return false;
    }

    /** A call that proceeds to an answer instead of the method. */
    record Answered(MethodInvocation call, Answer answer) implements MethodInvocation {
        @Override
        public @Nullable Object proceed() throws Throwable {
            return answer.to(call);
        }

        @Override
        public Method getMethod() {
            return call.getMethod();
        }

        @Override
        public Object[] getArguments() {
            return call.getArguments();
        }

        @Override
        public @Nullable Object getThis() {
            return call.getThis();
        }

        @Override
        public AccessibleObject getStaticPart() {
            return call.getStaticPart();
        }
    }
}
