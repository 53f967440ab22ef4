package io.github.bloomguard.spring.internal.result;

import org.jspecify.annotations.Nullable;

/** One way in which a method can say that it has found nothing. */
public interface AbsentResult {

    /** Gives, or throws, that result for a call. */
    @Nullable
    Object create(Call call) throws Throwable;

    /** Tells whether what a call really gave is what {@link #create} would have. It never changes the outcome. */
    boolean matches(Outcome outcome, Call call);

    /** Tells whether a call that {@link #matches} shows this to be right for every key. */
    default boolean isProvedBy(Call call) {
        return true;
    }

    /**
     * The call that is answered.
     *
     * @param key its one key, or a list of them
     */
    @SuppressWarnings("ArrayRecordComponent") // Calls are never compared, and a copy would cost each answer.
    record Call(@Nullable Object[] arguments, Object key) {}

    /** What a method has returned, or else thrown. */
    record Outcome(@Nullable Object value, @Nullable Throwable thrown) {}
}
