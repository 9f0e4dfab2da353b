<script>
  import { onMount } from "svelte";

  let { children } = $props();
  let running = $state(false);
  onMount(() => (running = true));
</script>

<!-- Pages are prerendered, so only this line shows that their scripts were loaded. -->
{#if running}<p>Scripts run.</p>{/if}
{@render children()}
