package io.github.bloomguard.jdbc.h2;

import io.github.bloomguard.jdbc.internal.h2.RowTrigger;

/** The trigger as H2 knows it. Database files store this name, so it must not change. */
public final class KeyTrigger extends RowTrigger {}
