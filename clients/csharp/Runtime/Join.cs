using System;

namespace Riposte.Client
{
    /// <summary>Who wants to play, where, and as what. The server chooses whatever is empty.</summary>
    public sealed class Join
    {
        public string Name { get; set; } = "";
        public string Room { get; set; } = "";
        public string Team { get; set; } = "";
        public string Archetype { get; set; } = "";

        /// <summary>From your backend. What it says stands in place of the above.</summary>
        public string Token { get; set; } = "";

        /// <summary>About how long it keeps trying to resume after losing its connection.</summary>
        public TimeSpan ResumeFor { get; set; } = TimeSpan.FromMinutes(1);

        /// <summary>A map file that you ship or have cached. Unless it is the game's, the session fetches that.</summary>
        public byte[]? Map { get; set; }
    }
}
