package io.github.bloomguard.hooks;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.hibernate.annotations.ColumnTransformer;

/** Lives where no application that guards {@code item} scans for entities. */
@Entity
@Table(name = "item")
public class Shouted {
    @Id
    long id;

    @ColumnTransformer(write = "upper(?)")
    String code;
}
