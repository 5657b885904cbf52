CREATE TABLE "audit"."events" (
	"position" bigint PRIMARY KEY NOT NULL,
	"received_at" timestamp (3) with time zone NOT NULL,
	"body" text NOT NULL,
	"hash" text NOT NULL,
	"id" text COLLATE "C" NOT NULL,
	"time" timestamp (3) with time zone NOT NULL,
	"type" text COLLATE "C" NOT NULL,
	"cluster" text COLLATE "C" NOT NULL,
	"namespace" text COLLATE "C" NOT NULL,
	"rollout" text COLLATE "C",
	"actor" text COLLATE "C",
	"revision" bigint,
	"promotion" text COLLATE "C"
);
--> statement-breakpoint
CREATE TABLE "audit"."images" (
	"position" bigint NOT NULL,
	"image" text COLLATE "C" NOT NULL,
	"time" timestamp (3) with time zone NOT NULL,
	"cluster" text COLLATE "C" NOT NULL,
	"namespace" text COLLATE "C" NOT NULL,
	CONSTRAINT "images_pkey" PRIMARY KEY("position","image")
);
--> statement-breakpoint
CREATE TABLE "audit"."progress" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"stream" jsonb,
	"gate" jsonb,
	"pruned_before" timestamp (3) with time zone,
	CONSTRAINT "progress_single" CHECK (single)
);
--> statement-breakpoint
CREATE TABLE "audit"."pruned" (
	"position" bigint PRIMARY KEY NOT NULL,
	"received_at" timestamp (3) with time zone NOT NULL,
	"id" text COLLATE "C" NOT NULL,
	"digest" text NOT NULL,
	"hash" text NOT NULL,
	CONSTRAINT "pruned_id" UNIQUE("id")
);
--> statement-breakpoint
CREATE TABLE "audit"."retention" (
	"single" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"days" integer NOT NULL,
	CONSTRAINT "retention_single" CHECK (single),
	CONSTRAINT "retention_days" CHECK (days between 1 and 36500)
);
--> statement-breakpoint
CREATE INDEX "events_by_time" ON "audit"."events" USING btree ("cluster","time","position");--> statement-breakpoint
CREATE INDEX "events_by_namespace" ON "audit"."events" USING btree ("cluster","namespace","time","position");--> statement-breakpoint
CREATE INDEX "events_by_rollout" ON "audit"."events" USING btree ("cluster","rollout","time","position","namespace","type");--> statement-breakpoint
CREATE INDEX "events_by_revision" ON "audit"."events" USING btree ("cluster","rollout","revision","time","position","namespace") WHERE revision is not null;--> statement-breakpoint
CREATE INDEX "events_by_actor" ON "audit"."events" USING btree ("cluster","actor","time","position","namespace");--> statement-breakpoint
CREATE INDEX "events_by_type" ON "audit"."events" USING btree ("cluster","type","time","position");--> statement-breakpoint
CREATE INDEX "events_by_namespace_and_type" ON "audit"."events" USING btree ("cluster","namespace","type","time","position");--> statement-breakpoint
CREATE INDEX "events_by_promotion" ON "audit"."events" USING btree ("promotion") WHERE promotion is not null;--> statement-breakpoint
CREATE INDEX "events_turning_points" ON "audit"."events" USING btree ("cluster","namespace","rollout","time","type") WHERE type in ('dev.sluice.rollout.adopted', 'dev.sluice.rollout.updated', 'dev.sluice.rollout.retried', 'dev.sluice.rollout.promoted', 'dev.sluice.rollout.completed', 'dev.sluice.rollout.aborted', 'dev.sluice.rollout.deleted');--> statement-breakpoint
CREATE INDEX "images_by_name" ON "audit"."images" USING btree ("cluster","image","time","position","namespace");