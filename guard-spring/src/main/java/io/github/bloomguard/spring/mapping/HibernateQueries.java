package io.github.bloomguard.spring.mapping;

import io.github.bloomguard.GuardException;
import io.github.bloomguard.jdbc.table.KeyColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityAssociationMapping;
import org.hibernate.metamodel.mapping.ForeignKeyDescriptor;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.internal.SingleAttributeIdentifierMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.jspecify.annotations.Nullable;

/** Judges the columns of a query that the user wrote. It may go through any entity, so all are consulted. */
record HibernateQueries(SessionFactoryImplementor sessions) {

    /** A column, and the name by which JPQL compares it. */
    private record Mapped(String attribute, HibernateColumn column) {}

    /**
     * Returns how the key for one column is bound, or null if as it is given.
     *
     * @param comparedWith whether the query is known to compare the key with the attribute of this name, and only so
     */
    @Nullable
    Binding bindingOf(KeyColumns columns, int part, Class<?> argument, Predicate<String> comparedWith) {
        String name = columns.table() + "." + columns.columns().get(part);
        List<Mapped> mapped = mappingsOf(columns.table(), columns.columns().get(part));
        if (mapped.stream().anyMatch(each -> each.column().isOpaque())) {
            throw new GuardException(HibernateColumn.opaque(name));
        }
        List<Mapped> named = mapped.stream()
                .filter(each -> comparedWith.test(each.attribute()))
                .toList();
        if (named.stream()
                        .map(each -> each.column().selectable().getJdbcMapping())
                        .distinct()
                        .count()
                == 1) {
            HibernateColumn column = named.get(0).column();
            if (column.takes(argument) && column.boundType() != null) {
                return column.binding();
            }
        }
        if (mapped.stream().anyMatch(each -> each.column().isConverted())) {
            throw new GuardException(
                    "an entity converts " + name + " (an enum, a converter, or a UUID stored otherwise),"
                            + " and whether this method's key is converted cannot be told. Use a derived query, or a JPQL @Query"
                            + " that compares the attribute with a parameter of its type by = or in.");
        }
        return null;
    }

    private List<Mapped> mappingsOf(String table, String column) {
        List<Mapped> all = new ArrayList<>();
        sessions.getMappingMetamodel().forEachEntityDescriptor(persister -> {
            if (persister instanceof UnionSubclassEntityPersister
                    && persister.hasSubclasses()
                    && HibernateModel.mayName(persister.getMappedTableDetails().getTableName(), table)) {
                throw new GuardException(spread(persister));
            }
            ModelPart id = persister.getIdentifierMapping();
            collect(id, id instanceof SingleAttributeIdentifierMapping single ? single.getAttributeName() : "", all);
            persister.forEachAttributeMapping(attribute -> collect(attribute, attribute.getAttributeName(), all));
        });
        return all.stream()
                .filter(each -> HibernateModel.mayName(
                                each.column().selectable().getContainingTableExpression(), table)
                        && HibernateModel.mayName(each.column().selectable().getSelectionExpression(), column))
                .toList();
    }

    private void collect(ModelPart part, String name, List<Mapped> all) {
        if (part instanceof BasicValuedModelPart column && !column.isFormula()) {
            all.add(new Mapped(name, new HibernateColumn(column, sessions.getWrapperOptions())));
        } else if (part instanceof EmbeddableValuedModelPart embedded) {
            for (int index = 0;
                    index < embedded.getEmbeddableTypeDescriptor().getNumberOfAttributeMappings();
                    index++) {
                AttributeMapping attribute =
                        embedded.getEmbeddableTypeDescriptor().getAttributeMapping(index);
                collect(attribute, attribute.getAttributeName(), all);
            }
        } else if (part instanceof EntityAssociationMapping association
                && association.getSideNature() == ForeignKeyDescriptor.Nature.KEY) {
            String target = association.isReferenceToPrimaryKey()
                            && association.getAssociatedEntityMappingType().getIdentifierMapping()
                                    instanceof SingleAttributeIdentifierMapping id
                    ? name + "." + id.getAttributeName()
                    : "";
            collect(association.getForeignKeyDescriptor().getKeyPart(), target, all);
        }
    }

    static String spread(EntityPersister persister) {
        return persister.getEntityName() + " is in a hierarchy that spreads a column over several tables."
                + " Use SINGLE_TABLE or JOINED inheritance, or remove the annotation.";
    }
}
