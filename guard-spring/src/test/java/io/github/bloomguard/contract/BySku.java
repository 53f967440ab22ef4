package io.github.bloomguard.contract;

import io.github.bloomguard.spring.BloomGuarded;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** A composed annotation. */
@Retention(RetentionPolicy.RUNTIME)
@BloomGuarded(table = "article", column = "sku", dataSource = "live")
@interface BySku {}
