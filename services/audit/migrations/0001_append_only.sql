-- Unique, in a hash index. Ids are random, so each event dirties a page of it, and a B-tree would have nearly twice as many.
ALTER TABLE "audit"."events" ADD CONSTRAINT "events_id" EXCLUDE USING hash ("id" WITH =);
--> statement-breakpoint
-- Privileges are what stop the service. These triggers only save the owner from a slip.
CREATE FUNCTION "audit"."refuse_change"() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
	IF TG_LEVEL = 'ROW' THEN
		IF EXISTS (SELECT FROM audit.pruned WHERE position = OLD.position) THEN RETURN OLD; END IF;
	END IF;
	RAISE EXCEPTION 'audit.% is append-only: % is not allowed', TG_TABLE_NAME, TG_OP;
END
$$;
--> statement-breakpoint
CREATE TRIGGER "append_only" BEFORE UPDATE OR TRUNCATE ON "audit"."events" EXECUTE FUNCTION "audit"."refuse_change"();
CREATE TRIGGER "append_only" BEFORE UPDATE OR TRUNCATE ON "audit"."images" EXECUTE FUNCTION "audit"."refuse_change"();
CREATE TRIGGER "append_only" BEFORE UPDATE OR DELETE OR TRUNCATE ON "audit"."pruned" EXECUTE FUNCTION "audit"."refuse_change"();
CREATE TRIGGER "only_pruned" BEFORE DELETE ON "audit"."events" FOR EACH ROW EXECUTE FUNCTION "audit"."refuse_change"();
CREATE TRIGGER "only_pruned" BEFORE DELETE ON "audit"."images" FOR EACH ROW EXECUTE FUNCTION "audit"."refuse_change"();
--> statement-breakpoint
-- The one way in which the service can remove anything. It runs as the owner, and takes only what is past the owner's retention.
CREATE FUNCTION "audit"."prune"(wanted bigint[]) RETURNS integer LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
	taken bigint[];
BEGIN
	WITH moved AS (
		INSERT INTO audit.pruned (position, received_at, id, digest, hash)
		SELECT position, received_at, id, encode(sha256(convert_to(body, 'UTF8')), 'hex'), hash
		FROM audit.events, audit.retention
		WHERE position = ANY (wanted) AND type <> 'dev.sluice.audit.pruned'
			AND greatest(received_at, time) < now() - days * interval '24 hours'
		RETURNING position
	)
	SELECT coalesce(array_agg(position), '{}') INTO taken FROM moved;
	DELETE FROM audit.images WHERE position = ANY (taken);
	DELETE FROM audit.events WHERE position = ANY (taken);
	RETURN cardinality(taken);
END
$$;
--> statement-breakpoint
REVOKE ALL ON FUNCTION "audit"."prune"(bigint[]) FROM PUBLIC;
--> statement-breakpoint
-- A Rollout's name nearly tells its namespace. Taking them as independent, Postgres expects few rows and sorts them all.
CREATE STATISTICS "audit"."events_places" (dependencies) ON "cluster", "namespace", "rollout" FROM "audit"."events";
