// The usual schedules, and how each is written in cron.
export interface Schedule {
  every: 'hour' | 'day' | 'week' | 'month' | 'other';
  time: string;
  weekday: number;
  day: number;
  cron: string;
}

export function toCron({ every, time, weekday, day, cron }: Schedule): string {
  const [hour, minute] = time.split(':').map(Number);
  const at = `${minute} ${hour}`;
  return {
    hour: '0 * * * *',
    day: `${at} * * *`,
    week: `${at} * * ${weekday}`,
    month: `${at} ${day} * *`,
    other: cron,
  }[every];
}

export function fromCron(cron: string): Schedule {
  const [minute = '', hour = '', day, , weekday] = cron.split(' ');
  const parts = {
    time: /^\d+$/.test(hour + minute) ? `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}` : '09:00',
    weekday: /^\d$/.test(weekday ?? '') ? Number(weekday) : 1,
    day: Number(day) || 1,
    cron,
  };
  const every = (['hour', 'day', 'week', 'month'] as const).find((every) => toCron({ ...parts, every }) === cron);
  return { ...parts, every: every ?? 'other' };
}
