<script>
  import { Health } from './game.js';

  let { world, entity, note } = $props();
  const health = $derived(world.watch(entity, Health));
  $effect(() => note($health?.hp));
</script>

{$health?.hp ?? '-'};
