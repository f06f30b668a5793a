using System;
using System.Linq;
using Riposte.Client;
using V1 = Riposte.V1;

namespace Riposte.Samples
{
    /// <summary>Joins the built-in arena, and smites the first enemy that it sees.</summary>
    public sealed class FirstHit : IDisposable
    {
        readonly Session session = new(new Join { Name = "ann", Archetype = "mage" });
        readonly Connection connection;

        public FirstHit(string address, Action<string> print)
        {
            session.OnTick = () =>
            {
                var team = session.Find(session.Id)?.Condition.Team;
                var enemy = session.Entities.FirstOrDefault(other => other.Condition.Team != team);
                if (enemy.Id != 0 && session.Tick % 15 == 0)
                    session.Send(new V1.Input { Cast = new() { Skill = session.Skill("smite"), Unit = enemy.Id } });
            };
            session.OnEvent = (happened, _) =>
            {
                if (happened.Hit?.Cast.Caster == session.Id) print($"hit for {happened.Hit.Damage} damage");
            };
            session.OnEnd = why => print(why.Detail);
            connection = new Connection(address, session, new ConnectOptions { Transport = Transport.Udp });
        }

        /// <summary>Call it once a frame, from Unity's Update or Godot's _Process.</summary>
        public void Update() => connection.Poll();

        public void Dispose() => connection.Dispose();
    }
}
