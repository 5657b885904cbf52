import { Anchor, Box, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { ChevronLeft } from "lucide-react";
import { type ReactNode, useId } from "react";
import { Link } from "wouter";
import classes from "./layout.module.css";

type PageProps = {
  title: string;
  status?: ReactNode;
  about?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
};

export function Page({ title, status, about, back, actions, children }: PageProps) {
  useDocumentTitle(`${title} · Sluice`);
  return (
    <Stack gap="md">
      <Group justify="space-between" align="flex-end" gap="sm">
        <Box miw={0}>
          {back && (
            <Anchor component={Link} href={back.href} size="sm" className={classes.back}>
              <ChevronLeft size={16} />
              {back.label}
            </Anchor>
          )}
          <Group gap="sm">
            <Title order={1} className={classes.title}>
              {title}
            </Title>
            {status}
          </Group>
          <Text c="dimmed" size="sm" mt={2}>
            {about}
          </Text>
        </Box>
        {actions}
      </Group>
      {children}
    </Stack>
  );
}

type SectionProps = {
  title: string;
  /** Tells it from others of the same title. */
  subject?: string;
  aside?: ReactNode;
  /** Rows reach the card's edges. */
  flush?: boolean;
  children: ReactNode;
};

export function Section({ title, subject, aside, flush, children }: SectionProps) {
  const id = useId();
  return (
    <Paper component="section" aria-labelledby={id} className={classes.card}>
      <Group justify="space-between" gap="xs" p="md" pb="sm">
        <Title order={2} id={id} fz="md" flex={1}>
          {title}{" "}
          <Text span size="sm" c="dimmed">
            {subject}
          </Text>
        </Title>
        {aside}
      </Group>
      <Box px={flush ? 0 : "md"} pb={flush ? 0 : "md"}>
        {children}
      </Box>
    </Paper>
  );
}

/** Side by side where there is room. On a phone the side comes first, unless it is to come last. */
export const Columns = ({ side, sideLast, children }: { side: ReactNode; sideLast?: boolean; children: ReactNode }) => (
  <div className={classes.columns}>
    <Stack className={classes.side} style={{ order: sideLast ? 1 : undefined }}>
      {side}
    </Stack>
    <Stack miw={0}>{children}</Stack>
  </div>
);

type Fact = { label: string; value: ReactNode; note?: ReactNode };

export const Facts = ({ facts }: { facts: Fact[] }) => (
  <Paper component="dl" className={`${classes.card} ${classes.facts}`}>
    {facts.map(({ label, value, note }) => (
      <div key={label}>
        <dt>{label}</dt>
        <dd className={classes.value}>{value}</dd>
        {note && <dd className={classes.note}>{note}</dd>}
      </div>
    ))}
  </Paper>
);

export const Card = ({ children }: { children: ReactNode }) => <Paper className={classes.card}>{children}</Paper>;

export const Row = ({ children }: { children: ReactNode }) => <div className={classes.row}>{children}</div>;

export const RowLink = ({ href, children }: { href: string; children: ReactNode }) => (
  <Link href={href} className={classes.row}>
    {children}
  </Link>
);
