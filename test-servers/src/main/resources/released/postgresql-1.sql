-- Installs schema bloom_guard, version 1, on PostgreSQL 15 or later. It needs no superuser, does nothing if the schema is
-- installed, and touches no table of yours: bloom_guard.watch(table, column) does that.
--
-- The file's name makes Flyway run it before each migration, outside the version sequence. It also runs in psql.
--
-- The installing role owns every object here. Other roles need no grants: a table's owner may watch it, and whoever may
-- read its key columns may read its journal through sync.

DO $install$
DECLARE
  grantee_name text;
BEGIN
IF current_setting('server_version_num')::int < 150000 THEN
  RAISE 'Bloom Guard needs PostgreSQL 15 or later, but this is %', current_setting('server_version');
END IF;
PERFORM pg_advisory_xact_lock(hashtext('bloom_guard'));
IF EXISTS (SELECT FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
           WHERE n.nspname = 'bloom_guard' AND p.proname = 'version') THEN
  RETURN;
END IF;
IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'bloom_guard') THEN
  CREATE SCHEMA bloom_guard;
  -- A role that default privileges let create here could add an overload, which would run with the installer's rights.
  FOR grantee_name IN
    SELECT CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END
    FROM pg_namespace n, aclexplode(n.nspacl) g WHERE n.nspname = 'bloom_guard' AND g.grantee <> n.nspowner
  LOOP
    EXECUTE format('REVOKE ALL ON SCHEMA bloom_guard FROM %s', grantee_name);
  END LOOP;
END IF;

CREATE FUNCTION bloom_guard.version() RETURNS int LANGUAGE sql IMMUTABLE RETURN 1;

------------------------------------------------------------------------------------------------------------------------
-- State
--
-- A watch has an id, a journal_<id>, a flag lease_<id>, a trigger function hook_<id>, and triggers on its table. Its
-- settings are the argument of its update trigger, so they follow the table through renames, dumps and drops.
--
-- Every table here is unlogged, so nothing is replicated or published. A crash empties them, which starts a new epoch,
-- and on a new epoch every guard scans its table again.
------------------------------------------------------------------------------------------------------------------------

CREATE VIEW bloom_guard.watches AS
  SELECT substr(p.proname, 6) AS id,
         t.tgrelid::regclass AS relation,
         ARRAY(SELECT jsonb_array_elements_text(s.settings -> 'columns')) AS columns,
         (s.settings ->> 'lease_ms')::int AS lease_ms,
         (s.settings ->> 'deletes')::boolean AS deletes,
         -- The columns that the trigger is bound to, under their present names.
         ARRAY(SELECT a.attname::text
               FROM pg_depend d JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid
               WHERE d.classid = 'pg_trigger'::regclass AND d.objid = t.oid AND d.refclassid = 'pg_class'::regclass
              ) AS bound_columns,
         p.oid AS hook
  FROM pg_trigger t
  JOIN pg_proc p ON p.oid = t.tgfoid AND p.pronamespace = to_regnamespace('bloom_guard'),
  LATERAL (SELECT CASE WHEN t.tgnargs = 1 AND t.tgname ~ '^bloom_guard_[0-9a-f]+_update$'
                       THEN convert_from(rtrim(t.tgargs, decode('00', 'hex')), getdatabaseencoding())::jsonb
                  END) s (settings)
  WHERE t.tgparentid = 0 AND t.tgname::text = 'bloom_guard_' || substr(p.proname, 6) || '_update';

-- After a crash, a failover or a restore, transaction ids are issued again, and a cursor would silently skip rows. A row
-- here counts only while its xmin is written_by, which a restored row's is not.
CREATE UNLOGGED TABLE bloom_guard.epochs (
  watch text PRIMARY KEY,
  epoch uuid NOT NULL DEFAULT gen_random_uuid(),
  pruned xid8 NOT NULL DEFAULT '0',                                    -- the highest transaction deleted from the journal
  horizon xid8 NOT NULL DEFAULT pg_snapshot_xmin(pg_current_snapshot()),  -- all below it had ended at horizon_at
  horizon_at timestamptz NOT NULL DEFAULT now(),
  written_by xid8 NOT NULL DEFAULT pg_current_xact_id()
);

------------------------------------------------------------------------------------------------------------------------
-- Rights
------------------------------------------------------------------------------------------------------------------------

-- The role that called a SECURITY DEFINER function.
CREATE FUNCTION bloom_guard.caller() RETURNS name LANGUAGE sql STABLE
RETURN coalesce(nullif(current_setting('role'), 'none'), session_user::text)::name;

-- Whether the caller could read every key from the table itself.
CREATE FUNCTION bloom_guard.may_read(tab oid, cols text[]) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
DECLARE
  who name := bloom_guard.caller();
BEGIN
  RETURN EXISTS (
    SELECT FROM pg_class c
    WHERE c.oid = tab AND has_schema_privilege(who, c.relnamespace, 'USAGE')
      AND (has_table_privilege(who, tab, 'SELECT')
           OR cardinality(cols) = (SELECT count(*) FROM pg_attribute a WHERE a.attrelid = tab AND a.attname = ANY (cols)
                                   AND has_column_privilege(who, tab, a.attnum, 'SELECT')))
      AND (NOT c.relrowsecurity
           OR (pg_has_role(who, c.relowner, 'USAGE') AND NOT c.relforcerowsecurity)
           OR (SELECT rolsuper OR rolbypassrls FROM pg_roles WHERE rolname = who)));
END $$;

CREATE FUNCTION bloom_guard.require_owner(tab regclass) RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF pg_has_role(bloom_guard.caller(), (SELECT relowner FROM pg_class WHERE oid = tab AND relpersistence <> 't'), 'USAGE')
     IS NOT TRUE THEN
    RAISE insufficient_privilege USING MESSAGE = format('only the owner of %s may watch or unwatch it', tab);
  END IF;
END $$;

-- Takes back whatever default privileges have granted on this schema's tables, sequences and functions whose name is
-- like the pattern.
CREATE FUNCTION bloom_guard.make_private(pattern text) RETURNS void LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  command text;
BEGIN
  FOR command IN
    SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', o.object,
                           CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END)
    FROM (SELECT format('TABLE %s', oid::regclass), relacl, relowner FROM pg_class
          WHERE relnamespace = 'bloom_guard'::regnamespace AND relname LIKE pattern
          UNION ALL
          SELECT format('FUNCTION %s', oid::regprocedure), coalesce(proacl, acldefault('f', proowner)), proowner FROM pg_proc
          WHERE pronamespace = 'bloom_guard'::regnamespace AND proname LIKE pattern) o (object, acl, owner),
         aclexplode(o.acl) g
    WHERE g.grantee <> o.owner
  LOOP
    EXECUTE command;
  END LOOP;
END $$;

------------------------------------------------------------------------------------------------------------------------
-- The writer's side
------------------------------------------------------------------------------------------------------------------------

-- The body of a watch's trigger function.
--
-- A key is the text that COPY would print for it. The parts of a composite key are escaped and joined as a line of COPY
-- is. A NULL in the journal says that a key was lost.
--
-- The insert must come before the flag is read: it locks the journal until the transaction ends, which refuses new leases.
CREATE FUNCTION bloom_guard.hook_source(id text, cols text[], lease_ms int, deletes boolean) RETURNS text
LANGUAGE sql IMMUTABLE AS $source$
  SELECT format($hook$
DECLARE
  batch text[];
BEGIN%7$s
  BEGIN
    IF tg_level = 'ROW' THEN
      batch := ARRAY[%1$s];
    ELSE
      batch := ARRAY(SELECT %2$s FROM added a WHERE %3$s LIMIT 1001);
    END IF;
  EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
    batch := '{NULL}';
  END;
  IF cardinality(batch) = 0 THEN
    RETURN NULL;
  ELSIF cardinality(batch) <= 1000 THEN
    INSERT INTO bloom_guard.%4$I (keys) VALUES (batch);
  ELSE
    INSERT INTO bloom_guard.%4$I (keys)
    SELECT array_agg(s.k)
    FROM (SELECT %2$s, row_number() OVER (ROWS UNBOUNDED PRECEDING) / 1000 FROM added a WHERE %3$s) s (k, g) GROUP BY s.g;
  END IF;
  IF pg_sequence_last_value(%5$L) IS DISTINCT FROM 0 THEN
    PERFORM pg_sleep(%6$s / 1000.0);
    PERFORM setval(%5$L, 0);
  END IF;
  RETURN NULL;
END$hook$,
    string_agg(format(part, 'new', col), $$ || E'\t' || $$ ORDER BY n),
    string_agg(format(part, 'a', col), $$ || E'\t' || $$ ORDER BY n),
    string_agg(format('a.%I IS NOT NULL', col), ' AND ' ORDER BY n),
    'journal_' || id, 'bloom_guard.lease_' || id, lease_ms,
    -- Nobody is misled by a key that leaves late or never, so a delete waits for no lease.
    CASE WHEN deletes THEN format($removed$
  IF tg_argv[0] = 'removed' THEN
    BEGIN
      batch := ARRAY[%s];
    EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
      RETURN NULL;
    END;
    INSERT INTO bloom_guard.%I (keys, removed) VALUES (batch, true);
    RETURN NULL;
  END IF;$removed$, string_agg(format(part, 'old', col), $$ || E'\t' || $$ ORDER BY n), 'journal_' || id) END)
  FROM unnest(cols) WITH ORDINALITY c (col, n),
       (SELECT CASE cardinality(cols) WHEN 1 THEN 'concat(%s.%I)'
               ELSE $$replace(replace(concat(%s.%I), E'\\', E'\\\\'), E'\t', E'\\t')$$ END) p (part)
$source$;

-- Waits out any lease and clears the flag, as a writer would.
CREATE FUNCTION bloom_guard.end_lease(id text, lease_ms int) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('LOCK bloom_guard.%I IN ROW EXCLUSIVE MODE', 'journal_' || id);
  IF pg_sequence_last_value('bloom_guard.lease_' || id) IS DISTINCT FROM 0 THEN
    PERFORM pg_sleep(lease_ms / 1000.0);
    PERFORM setval('bloom_guard.lease_' || id, 0);
  END IF;
END $$;

------------------------------------------------------------------------------------------------------------------------
-- Checking a watch
------------------------------------------------------------------------------------------------------------------------

-- A table and all its partitions or children. The link changes when one is attached again.
CREATE FUNCTION bloom_guard.tree(tab oid) RETURNS TABLE (member oid, link xid) LANGUAGE sql STABLE
BEGIN ATOMIC
  WITH RECURSIVE tree (member, link) AS (
    SELECT tab, '0'::xid
    UNION ALL
    SELECT i.inhrelid, i.xmin FROM tree t, LATERAL (SELECT inhrelid, xmin FROM pg_inherits WHERE inhparent = t.member OFFSET 0) i)
  SELECT member, link FROM tree;
END;

-- Why rows could reach this table without passing any trigger, or NULL.
CREATE FUNCTION bloom_guard.unwatchable(tab regclass, cols text[]) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT CASE
    WHEN c.relkind NOT IN ('r', 'p') OR c.relpersistence = 't' THEN
      format('%s is a view, a foreign table or a temporary table, whose rows arrive without a trigger', c.oid::regclass)
    WHEN c.relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) THEN
      format('%s has inheritance children, whose rows arrive without its triggers', c.oid::regclass)
    WHEN EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = ANY (cols) AND attgenerated = 'v') THEN
      format('a key column of %s is virtual, so a trigger cannot read it', c.oid::regclass)
    END
  FROM bloom_guard.tree(tab) t JOIN pg_class c ON c.oid = t.member ORDER BY 1 LIMIT 1
$$;

-- Why a watch could miss a row, or NULL. Statement triggers fire neither for rows routed to a partition nor in logical
-- replication, so the row trigger must fire wherever the statement trigger does not.
CREATE FUNCTION bloom_guard.fault(w bloom_guard.watches) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT CASE
    WHEN NOT (w.columns @> w.bound_columns AND w.columns <@ w.bound_columns) THEN 'a key column was renamed'
    WHEN to_regclass('bloom_guard.journal_' || w.id) IS NULL OR to_regclass('bloom_guard.lease_' || w.id) IS NULL
      OR (SELECT prosrc FROM pg_proc WHERE oid = w.hook) <> bloom_guard.hook_source(w.id, w.columns, w.lease_ms, w.deletes)
      THEN 'its journal or its trigger function was changed'
    WHEN EXISTS (SELECT FROM pg_trigger WHERE tgfoid = w.hook AND tgparentid = 0 AND tgrelid <> w.relation)
      THEN 'its trigger function is also used on another table'
    WHEN (SELECT relrowsecurity FROM pg_class WHERE oid = w.relation)
      AND NOT (SELECT relrowsecurity FROM pg_class WHERE oid = to_regclass('bloom_guard.journal_' || w.id))
      THEN 'the table has gained row-level security, which its journal lacks'
    ELSE (
      SELECT format('a trigger on %s is missing or does not always fire', c.oid::regclass)
      FROM bloom_guard.tree(w.relation) t JOIN pg_class c ON c.oid = t.member,
      LATERAL (SELECT ARRAY(SELECT concat(substring(tgname FROM '[a-z]+$'), ' ', tgenabled) FROM pg_trigger
                            WHERE tgrelid = c.oid AND tgfoid = w.hook)) f (firing)
      WHERE NOT (firing @> '{update A, row A}'
                 OR (firing @> '{update A, row R, statement O}' AND c.relkind = 'r' AND NOT c.relispartition))
         OR (w.deletes AND NOT firing @> '{delete A, replace A}')
      LIMIT 1)
    END
$$;

-- Changes whenever rows may have arrived unseen, even if the change was undone since. NULL while there is no epoch.
CREATE FUNCTION bloom_guard.lineage(w bloom_guard.watches) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN md5(
    -- A cold copy or a template keeps the epoch, but not the start time or the database.
    (SELECT epoch::text FROM bloom_guard.epochs WHERE watch = w.id AND xmin = xid(written_by)) || concat_ws(' ',
      extract(epoch FROM pg_postmaster_start_time()),
      (SELECT oid FROM pg_database WHERE datname = current_database()),
      (SELECT concat(oid, '.', xmin) FROM pg_proc WHERE oid = w.hook),
      (SELECT relfilenode FROM pg_class
       WHERE relname = ('journal_' || w.id)::name AND relnamespace = 'bloom_guard'::regnamespace),
      -- Renaming a table renames its row type.
      (SELECT concat((SELECT xmin FROM pg_type WHERE oid = c.reltype), '.', (SELECT xmin FROM pg_namespace WHERE oid = c.relnamespace))
       FROM pg_class c WHERE c.oid = w.relation),
      (SELECT string_agg(concat(a.attnum, '.', a.xmin, '.',
                (SELECT string_agg(concat(e.oid, '.', e.xmin), ',' ORDER BY e.oid) FROM pg_enum e
                 WHERE e.enumtypid = (SELECT coalesce(nullif(typbasetype, 0), oid) FROM pg_type WHERE oid = a.atttypid))),
              ',' ORDER BY a.attnum)
       FROM pg_attribute a WHERE a.attrelid = w.relation AND a.attname = ANY (w.columns::name[])),
      (SELECT string_agg(concat_ws(':', t.member, t.link,
                (SELECT concat(relkind, relispartition, relfilenode) FROM pg_class WHERE oid = t.member),
                (SELECT string_agg(concat(oid, '.', xmin), ',' ORDER BY tgname) FROM pg_trigger
                 WHERE tgrelid = t.member AND tgfoid = w.hook)), ' ' ORDER BY t.member)
       FROM bloom_guard.tree(w.relation) t)));
END $$;

------------------------------------------------------------------------------------------------------------------------
-- watch and unwatch
------------------------------------------------------------------------------------------------------------------------

CREATE FUNCTION bloom_guard.create_journal(tab regclass, cols text[], lease_ms int, deletes boolean) RETURNS text
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
  id text := left(md5(gen_random_uuid()::text), 12);
BEGIN
  PERFORM bloom_guard.require_owner(tab);
  EXECUTE format($create$
    CREATE UNLOGGED TABLE bloom_guard.%1$I (
      xid xid8 NOT NULL DEFAULT pg_current_xact_id(), removed boolean NOT NULL DEFAULT false, keys text[] NOT NULL
    ) WITH (vacuum_truncate = off);
    ALTER TABLE bloom_guard.%1$I ALTER keys SET STORAGE EXTERNAL;
    CREATE INDEX ON bloom_guard.%1$I (xid);
    CREATE TRIGGER pruned AFTER DELETE ON bloom_guard.%1$I REFERENCING OLD TABLE AS gone
      FOR EACH STATEMENT EXECUTE FUNCTION bloom_guard.mark_pruned(%4$L);
    ALTER TABLE bloom_guard.%1$I ENABLE ALWAYS TRIGGER pruned;
    -- 0: no lease is out. 1, or NULL after a crash: one may be. Every session sees a sequence change at once.
    CREATE UNLOGGED SEQUENCE bloom_guard.%2$I MINVALUE 0;
    SELECT setval('bloom_guard.%2$s', 0);
    CREATE FUNCTION bloom_guard.%3$I() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
      SET search_path = pg_catalog, pg_temp %7$s AS %5$L;
    SELECT bloom_guard.make_private('%%' || %4$L);
    GRANT EXECUTE ON FUNCTION bloom_guard.%3$I() TO %6$s
    $create$, 'journal_' || id, 'lease_' || id, 'hook_' || id, id, bloom_guard.hook_source(id, cols, lease_ms, deletes),
    (SELECT relowner::regrole FROM pg_class WHERE oid = tab),
    -- The writer's own settings must not change how a key is printed.
    (SELECT 'SET datestyle = ISO SET bytea_output = hex' FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
     WHERE a.attrelid = tab AND a.attname = ANY (cols) AND coalesce(nullif(t.typbasetype, 0), t.oid) IN ('date'::regtype, 'bytea'::regtype)
     LIMIT 1));
  -- pg_read_all_data needs no grant, but obeys row security. On other journals that would only fail its dumps.
  IF (SELECT relrowsecurity FROM pg_class WHERE oid = tab) THEN
    EXECUTE format('ALTER TABLE bloom_guard.%I ENABLE ROW LEVEL SECURITY', 'journal_' || id);
  END IF;
  RETURN id;
END $$;

-- Removes a table's watches on these columns, by their former or present names, and whatever dropped tables left behind.
CREATE FUNCTION bloom_guard.drop_watches(tab regclass, cols text[]) RETURNS boolean LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET client_min_messages = warning AS $$
DECLARE
  old record;
  dropped boolean := false;
BEGIN
  PERFORM bloom_guard.require_owner(tab);
  FOR old IN
    SELECT w.id, w.lease_ms FROM bloom_guard.watches w
    WHERE w.relation = tab AND ((w.columns @> cols AND w.columns <@ cols) OR (w.bound_columns @> cols AND w.bound_columns <@ cols))
    UNION ALL
    SELECT substr(p.proname, 6), NULL FROM pg_proc p
    WHERE p.pronamespace = 'bloom_guard'::regnamespace AND p.proname ~ '^hook_[0-9a-f]+$'
      AND NOT EXISTS (SELECT FROM bloom_guard.watches w WHERE w.hook = p.oid)
      AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgfoid = p.oid AND tgrelid NOT IN (SELECT member FROM bloom_guard.tree(tab)))
  LOOP
    EXECUTE format('DROP FUNCTION IF EXISTS bloom_guard.%I() CASCADE', 'hook_' || old.id);
    IF old.lease_ms IS NOT NULL AND to_regclass('bloom_guard.journal_' || old.id) IS NOT NULL
       AND to_regclass('bloom_guard.lease_' || old.id) IS NOT NULL THEN
      PERFORM bloom_guard.end_lease(old.id, old.lease_ms);
    END IF;
    EXECUTE format('DROP TABLE IF EXISTS bloom_guard.%I; DROP SEQUENCE IF EXISTS bloom_guard.%I',
                   'journal_' || old.id, 'lease_' || old.id);
    DELETE FROM bloom_guard.epochs WHERE watch = old.id;
    dropped := dropped OR old.lease_ms IS NOT NULL;
  END LOOP;
  RETURN dropped;
END $$;

-- A column's name as SQL would read it, or else as it is written, or else the only one like it in another letter case.
CREATE FUNCTION bloom_guard.column_named(tab regclass, written text) RETURNS text LANGUAGE sql STABLE
SET search_path = pg_catalog, pg_temp AS $$
  SELECT coalesce(max(name) FILTER (WHERE name = sql), max(name) FILTER (WHERE name = written),
                  CASE count(*) WHEN 1 THEN max(name) END, max(sql))
  FROM (SELECT CASE WHEN btrim(written) ~ '^".+"$' THEN (parse_ident(written))[1] ELSE lower(btrim(written)) END) s (sql)
  LEFT JOIN (SELECT attname::text FROM pg_attribute WHERE attrelid = tab AND attnum > 0) a (name)
    ON name = sql OR lower(name) = lower(btrim(written))
$$;

-- Waiting for a table's lock queues its traffic behind the waiter. So callers wait 50 ms, and on failure come here.
CREATE FUNCTION bloom_guard.back_off(tab regclass, deadline timestamptz) RETURNS void LANGUAGE plpgsql
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF clock_timestamp() >= deadline THEN
    RAISE lock_not_available USING MESSAGE = format('%s stayed locked by another transaction', tab),
      HINT = 'End that transaction, or pass a longer wait, as in wait => ''10 min''.';
  END IF;
  PERFORM pg_sleep(0.2 + random() / 10);
END $$;

-- Journals the keys written to a table. Run again, it mends the watch or changes its settings, and otherwise does nothing.
CREATE FUNCTION bloom_guard.watch(tab regclass, columns text[], lease_ms int DEFAULT NULL, deletes boolean DEFAULT NULL,
                                  wait interval DEFAULT '60 s')
RETURNS void LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
DECLARE
  cols text[] := ARRAY(SELECT bloom_guard.column_named(tab, c) FROM unnest(columns) c);
  deadline timestamptz := clock_timestamp() + wait;
  problem text := bloom_guard.unwatchable(tab, cols);
  old bloom_guard.watches;
  locked boolean := false;
  lease int;
  removals boolean;
  id text;
  present text;
  by_statement boolean;
BEGIN
  IF tab IS NULL OR cardinality(cols) = 0 OR cardinality(cols) <> (SELECT count(DISTINCT c) FROM unnest(cols) c) THEN
    RAISE invalid_parameter_value USING MESSAGE = 'watch needs a table and one or more different columns';
  ELSIF problem IS NOT NULL THEN
    RAISE wrong_object_type USING MESSAGE = problem;
  ELSIF lease_ms NOT BETWEEN 0 AND 1000 THEN
    RAISE invalid_parameter_value USING MESSAGE = format('lease_ms must be from 0 to 1000, but is %s', lease_ms);
  END IF;
  FOR problem IN SELECT unnest(cols) EXCEPT SELECT attname::text FROM pg_attribute WHERE attrelid = tab AND attnum > 0 LOOP
    RAISE undefined_column USING MESSAGE = format('%s has no column %I', tab, problem);
  END LOOP;
  LOOP
    BEGIN
      LOOP
        SELECT * INTO old FROM bloom_guard.watches w WHERE w.relation = tab AND w.bound_columns @> cols AND w.bound_columns <@ cols;
        lease := coalesce(watch.lease_ms, old.lease_ms, 10);
        removals := coalesce(watch.deletes, old.deletes, false);
        IF old.lease_ms = lease AND old.deletes = removals AND bloom_guard.fault(old) IS NULL THEN
          RETURN;
        END IF;
        EXIT WHEN locked;
        EXECUTE format('LOCK %s IN SHARE ROW EXCLUSIVE MODE', tab);
        locked := true;
      END LOOP;
      PERFORM bloom_guard.drop_watches(tab, cols);
      id := bloom_guard.create_journal(tab, cols, lease, removals);
      SELECT relkind = 'r' AND NOT relispartition INTO by_statement FROM pg_class WHERE oid = tab;
      SELECT string_agg(format('new.%I IS NOT NULL', c), ' AND ') INTO present FROM unnest(cols) c;
      EXECUTE format($triggers$
        CREATE TRIGGER %3$s_row AFTER INSERT ON %1$s FOR EACH ROW WHEN (%4$s) EXECUTE FUNCTION %2$s();
        CREATE TRIGGER %3$s_update AFTER UPDATE ON %1$s FOR EACH ROW WHEN (%4$s AND record_image_ne(ROW(%5$s), ROW(%6$s)))
          EXECUTE FUNCTION %2$s(%7$L);
        ALTER TABLE %1$s ENABLE ALWAYS TRIGGER %3$s_update, ENABLE %8$s TRIGGER %3$s_row;
        $triggers$ || CASE WHEN by_statement THEN $statement$
        CREATE TRIGGER %3$s_statement AFTER INSERT ON %1$s REFERENCING NEW TABLE AS added
          FOR EACH STATEMENT EXECUTE FUNCTION %2$s()
        $statement$ ELSE '' END || CASE WHEN removals THEN $removals$;
        CREATE TRIGGER %3$s_delete AFTER DELETE ON %1$s FOR EACH ROW WHEN (%9$s) EXECUTE FUNCTION %2$s('removed');
        CREATE TRIGGER %3$s_replace AFTER UPDATE ON %1$s FOR EACH ROW WHEN (%9$s AND record_image_ne(ROW(%5$s), ROW(%6$s)))
          EXECUTE FUNCTION %2$s('removed');
        ALTER TABLE %1$s ENABLE ALWAYS TRIGGER %3$s_delete, ENABLE ALWAYS TRIGGER %3$s_replace
        $removals$ ELSE '' END,
        tab, 'bloom_guard.hook_' || id, 'bloom_guard_' || id, present,
        (SELECT string_agg(format('new.%I', c), ', ') FROM unnest(cols) c),
        (SELECT string_agg(format('old.%I', c), ', ') FROM unnest(cols) c),
        jsonb_build_object('columns', cols, 'lease_ms', lease, 'deletes', removals),
        CASE WHEN by_statement THEN 'REPLICA' ELSE 'ALWAYS' END,
        (SELECT string_agg(format('old.%I IS NOT NULL', c), ' AND ') FROM unnest(cols) c));
      RETURN;
    EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
      locked := false;
    END;
    PERFORM bloom_guard.back_off(tab, deadline);
  END LOOP;
END $$;

CREATE FUNCTION bloom_guard.watch(tab regclass, "column" text, lease_ms int DEFAULT NULL, deletes boolean DEFAULT NULL,
                                  wait interval DEFAULT '60 s')
RETURNS void LANGUAGE sql RETURN bloom_guard.watch(tab, ARRAY["column"], lease_ms, deletes, wait);

-- Removes a watch, and tells whether there was one.
CREATE FUNCTION bloom_guard.unwatch(tab regclass, columns text[], wait interval DEFAULT '60 s')
RETURNS boolean LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
DECLARE
  deadline timestamptz := clock_timestamp() + wait;
BEGIN
  LOOP
    BEGIN
      RETURN bloom_guard.drop_watches(tab, ARRAY(SELECT bloom_guard.column_named(tab, c) FROM unnest(columns) c));
    EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
      PERFORM bloom_guard.back_off(tab, deadline);
    END;
  END LOOP;
END $$;

CREATE FUNCTION bloom_guard.unwatch(tab regclass, "column" text, wait interval DEFAULT '60 s')
RETURNS boolean LANGUAGE sql RETURN bloom_guard.unwatch(tab, ARRAY["column"], wait);

------------------------------------------------------------------------------------------------------------------------
-- The guard's side
------------------------------------------------------------------------------------------------------------------------

-- Only READ COMMITTED takes a new snapshot after a lock, and a SERIALIZABLE reader could abort a writer.
CREATE FUNCTION bloom_guard.require_read_committed() RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF current_setting('transaction_isolation') <> 'read committed' OR current_setting('transaction_read_only')::boolean THEN
    RAISE SQLSTATE 'BG001' USING MESSAGE = 'this needs a READ COMMITTED, READ WRITE transaction on the primary';
  END IF;
END $$;

CREATE FUNCTION bloom_guard.table_named(schema_name name, table_name name) RETURNS oid LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (SELECT oid FROM pg_class
          WHERE relname = table_name AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = schema_name));
END $$;

-- The watch that a guard names, if it is still on the table of that name and the caller may read its keys.
CREATE FUNCTION bloom_guard.readable_watch(schema_name name, table_name name, watch text) RETURNS bloom_guard.watches
LANGUAGE plpgsql STABLE AS $$
DECLARE
  tab oid := bloom_guard.table_named(schema_name, table_name);
  w bloom_guard.watches;
BEGIN
  SELECT * INTO w FROM bloom_guard.watches v WHERE v.relation = tab AND v.id = watch;
  -- Whoever may execute the hook, as a former owner may, can copy its trigger to a table of their own.
  IF EXISTS (SELECT FROM pg_depend d
             WHERE d.refclassid = 'pg_proc'::regclass AND d.refobjid = w.hook AND d.classid = 'pg_trigger'::regclass
               AND (SELECT t.tgparentid = 0 AND t.tgrelid <> tab FROM pg_trigger t WHERE t.oid = d.objid)) THEN
    RETURN NULL;
  END IF;
  RETURN CASE WHEN w.id IS NOT NULL AND bloom_guard.may_read(tab, w.columns) THEN w END;
END $$;

CREATE FUNCTION bloom_guard.start_epoch(id text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO bloom_guard.epochs AS e (watch) VALUES (id)
  ON CONFLICT (watch) DO UPDATE SET epoch = DEFAULT, pruned = DEFAULT, horizon = DEFAULT, horizon_at = DEFAULT, written_by = DEFAULT
  WHERE e.xmin <> xid(e.written_by);
  IF FOUND THEN
    -- Restored rows may carry any transaction id, and no guard of the new epoch needs them.
    EXECUTE format('DELETE FROM bloom_guard.%I', 'journal_' || id);
    UPDATE bloom_guard.epochs SET pruned = DEFAULT WHERE watch = id;
    -- A prepared transaction outlives a crash but its journal rows do not. When it ends, guards read that a key was lost.
    EXECUTE format($lost$INSERT INTO bloom_guard.%I (xid, keys) SELECT x, '{NULL}' FROM pg_snapshot_xip(pg_current_snapshot()) x
                         WHERE xid(x) IN (SELECT transaction FROM pg_prepared_xacts WHERE database = current_database())$lost$,
                   'journal_' || id);
  END IF;
END $$;

-- Where a guard starts: a sound watch with its lineage and a cursor, all from one snapshot, or else the fault.
CREATE FUNCTION bloom_guard.attach(schema_name name, table_name name, cols text[], OUT fault text, OUT watch text,
                                   OUT columns text[], OUT lease_ms int, OUT deletes boolean, OUT lineage text,
                                   OUT snapshot pg_snapshot)
LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET lock_timeout = '1s' AS $$
DECLARE
  tab oid := bloom_guard.table_named(schema_name, table_name);
BEGIN
  PERFORM bloom_guard.require_read_committed();
  IF NOT bloom_guard.may_read(tab, cols) THEN
    RAISE insufficient_privilege USING MESSAGE = 'this role cannot read all keys of the table';
  END IF;
  PERFORM bloom_guard.start_epoch(w.id) FROM bloom_guard.watches w
  WHERE w.relation = tab AND w.columns @> cols AND w.columns <@ cols AND to_regclass('bloom_guard.journal_' || w.id) IS NOT NULL
    AND bloom_guard.lineage(w) IS NULL;
  SELECT coalesce(bloom_guard.unwatchable(tab, cols), bloom_guard.fault(w)), w.id, w.columns, w.lease_ms, w.deletes,
         bloom_guard.lineage(w), pg_current_snapshot()
  INTO fault, watch, columns, lease_ms, deletes, lineage, snapshot
  FROM bloom_guard.watches w WHERE w.relation = tab AND w.columns @> cols AND w.columns <@ cols;
  IF NOT FOUND THEN
    fault := 'it is not watched';
  END IF;
END $$;

-- The journal rows of the transactions that have become visible since a snapshot. A serial id would skip those that
-- commit out of order.
CREATE FUNCTION bloom_guard.changes(id text, since pg_snapshot, removals boolean, most int)
RETURNS TABLE (removed boolean, keys text[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
  now pg_snapshot := pg_current_snapshot();
  ended xid8[] := ARRAY(SELECT x FROM pg_snapshot_xip(since) x WHERE pg_visible_in_snapshot(x, now));
BEGIN
  IF pg_snapshot_xmax(now) > pg_snapshot_xmax(since) OR cardinality(ended) > 0 THEN
    RETURN QUERY EXECUTE format('SELECT removed, keys FROM bloom_guard.%1$I WHERE xid >= $1 AND xid < $2 AND removed <= $4
                                 UNION ALL SELECT removed, keys FROM bloom_guard.%1$I WHERE xid = ANY ($3) AND removed <= $4
                                 LIMIT $5', 'journal_' || id)
    USING pg_snapshot_xmax(since), pg_snapshot_xmax(now), ended, removals, most;
  END IF;
END $$;

-- STABLE, so all of it is read in one snapshot. A backlog that a scan would beat ends in a lost key.
CREATE FUNCTION bloom_guard.read(w bloom_guard.watches, since pg_snapshot, removals boolean, granted boolean)
RETURNS TABLE (outcome text, lineage text, snapshot pg_snapshot, keys text[]) LANGUAGE plpgsql STABLE AS $$
DECLARE
  most CONSTANT int := 500000;
  given int;
BEGIN
  -- A delete that the cursor already saw took only rows that the cursor saw too.
  outcome := CASE WHEN (SELECT pruned >= pg_snapshot_xmin(since) AND NOT pg_visible_in_snapshot(written_by, since)
                        FROM bloom_guard.epochs WHERE watch = w.id) THEN 'pruned'
                  WHEN granted THEN 'leased' ELSE 'read' END;
  lineage := bloom_guard.lineage(w);
  snapshot := pg_current_snapshot();
  RETURN NEXT;
  RETURN QUERY SELECT CASE WHEN c.removed THEN 'removed' END, NULL::text, NULL::pg_snapshot, c.keys
               FROM bloom_guard.changes(w.id, since, removals, most) c;
  GET DIAGNOSTICS given = ROW_COUNT;
  IF given = most THEN
    RETURN QUERY SELECT NULL::text, NULL::text, NULL::pg_snapshot, '{NULL}'::text[];
  END IF;
END $$;

-- One sync: a row with the outcome, then rows of keys. A lease is granted only if no writer holds the journal's lock, and
-- the journal is read in a later snapshot. So a writer either ended before, and is read; or holds the lock, and there is
-- no lease; or comes later, finds the flag set and waits the lease out. It never waits for a lock itself.
CREATE FUNCTION bloom_guard.sync(schema_name name, table_name name, watch text, since pg_snapshot, ask_lease boolean,
                                 removals boolean DEFAULT false)
RETURNS TABLE (outcome text, lineage text, snapshot pg_snapshot, keys text[]) LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  w bloom_guard.watches;
  granted boolean := false;
BEGIN
  PERFORM bloom_guard.require_read_committed();
  -- Should the client freeze while a long reply is sent, the server lets go of it.
  PERFORM set_config('tcp_user_timeout', '30s', true);
  w := bloom_guard.readable_watch(schema_name, table_name, watch);
  BEGIN
    IF w.id IS NULL THEN
      RAISE undefined_table;
    END IF;
    -- Before the snapshot, since TRUNCATE is not MVCC-safe.
    EXECUTE format('LOCK bloom_guard.%I IN ACCESS SHARE MODE NOWAIT', 'journal_' || w.id);
  EXCEPTION
    WHEN undefined_table THEN outcome := 'unwatched';
    WHEN lock_not_available THEN outcome := 'locked';
  END;
  IF outcome IS NOT NULL THEN
    RETURN NEXT;
    RETURN;
  END IF;
  -- A transaction's own locks would not refuse it the lease.
  IF ask_lease AND w.lease_ms > 0 AND pg_current_xact_id_if_assigned() IS NULL
     AND NOT EXISTS (SELECT FROM bloom_guard.changes(w.id, since, false, 1)) THEN
    BEGIN
      EXECUTE format('LOCK bloom_guard.%I IN SHARE MODE NOWAIT', 'journal_' || w.id);
      PERFORM setval('bloom_guard.lease_' || w.id, 1);
      -- Rolls the block back: the lock goes at once, whatever the client does, and the flag stays.
      RAISE SQLSTATE 'BG000';
    EXCEPTION
      WHEN SQLSTATE 'BG000' THEN granted := true;
      WHEN lock_not_available OR undefined_table THEN NULL;
    END;
  END IF;
  RETURN QUERY SELECT * FROM bloom_guard.read(w, since, removals, granted);
END $$;

-- A guard that has stopped renewing its lease spares the next writer the wait.
CREATE FUNCTION bloom_guard.release(schema_name name, table_name name, watch text) RETURNS void LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '50ms' AS $$
BEGIN
  PERFORM bloom_guard.require_read_committed();
  PERFORM bloom_guard.end_lease(w.id, w.lease_ms) FROM bloom_guard.readable_watch(schema_name, table_name, watch) w
  WHERE w.id IS NOT NULL;
END $$;

------------------------------------------------------------------------------------------------------------------------
-- Pruning
------------------------------------------------------------------------------------------------------------------------

-- Whoever deletes from a journal leaves a mark in the same transaction, so a guard that is behind learns of the hole.
CREATE FUNCTION bloom_guard.mark_pruned() RETURNS trigger LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  UPDATE bloom_guard.epochs SET pruned = greatest(pruned, (SELECT max(xid) FROM gone)), written_by = DEFAULT
  WHERE watch = tg_argv[0] AND xmin = xid(written_by);
  RETURN NULL;
END $$;

-- Deletes the journal rows of transactions that had ended at an earlier call, at least `keep` ago; with a `keep` of 0,
-- of all that have ended. It covers the tables whose keys the caller may read, and returns the rows deleted.
CREATE FUNCTION bloom_guard.prune(keep interval DEFAULT '15 min') RETURNS bigint LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET lock_timeout = '1s' AS $$
DECLARE
  id text;
  below xid8;
  deleted bigint;
  total bigint := 0;
BEGIN
  PERFORM bloom_guard.require_read_committed();
  FOR id IN
    SELECT substr(c.relname, 9) FROM pg_class c LEFT JOIN bloom_guard.watches w ON w.id = substr(c.relname, 9)
    WHERE c.relnamespace = 'bloom_guard'::regnamespace AND c.relname ~ '^journal_[0-9a-f]+$'
      AND (w.id IS NULL OR bloom_guard.may_read(w.relation, w.columns))
    ORDER BY 1
  LOOP
    IF NOT EXISTS (SELECT FROM bloom_guard.epochs WHERE watch = id AND xmin = xid(written_by)) THEN
      PERFORM bloom_guard.start_epoch(id);
    END IF;
    SELECT CASE WHEN keep <= '0' THEN pg_snapshot_xmin(pg_current_snapshot()) ELSE horizon END INTO below
    FROM bloom_guard.epochs WHERE watch = id AND horizon_at <= clock_timestamp() - keep FOR UPDATE SKIP LOCKED;
    CONTINUE WHEN NOT FOUND;
    EXECUTE format('DELETE FROM bloom_guard.%I WHERE xid < $1', 'journal_' || id) USING below;
    GET DIAGNOSTICS deleted = ROW_COUNT;
    total := total + deleted;
    UPDATE bloom_guard.epochs SET horizon = DEFAULT, horizon_at = clock_timestamp(), written_by = DEFAULT
    WHERE watch = id AND xmin = xid(written_by);
  END LOOP;
  RETURN total;
END $$;

------------------------------------------------------------------------------------------------------------------------

PERFORM bloom_guard.make_private('%');
GRANT USAGE ON SCHEMA bloom_guard TO PUBLIC;
GRANT SELECT ON bloom_guard.watches TO PUBLIC;
-- Each of these either reads only the catalog, runs with the caller's rights, or checks the caller's rights itself.
GRANT EXECUTE ON FUNCTION
  bloom_guard.version, bloom_guard.hook_source, bloom_guard.tree, bloom_guard.unwatchable, bloom_guard.fault,
  bloom_guard.column_named, bloom_guard.back_off, bloom_guard.create_journal, bloom_guard.drop_watches,
  bloom_guard.watch(regclass, text[], int, boolean, interval), bloom_guard.watch(regclass, text, int, boolean, interval),
  bloom_guard.unwatch(regclass, text[], interval), bloom_guard.unwatch(regclass, text, interval),
  bloom_guard.attach, bloom_guard.sync, bloom_guard.release, bloom_guard.prune
TO PUBLIC;
END $install$;
