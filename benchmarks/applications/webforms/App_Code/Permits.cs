using System.Collections.Generic;
using System.Linq;

// 94 permits. Odd ones are for an oak, and each town has every fourth.
public class Permit {
    public string Number { get; set; }
    public string Work { get; set; }
    public string Town { get; set; }
    public string Applicant { get; set; }

    static string[] Towns = { "Ashby", "Brook", "Cliff", "Dale" };

    public static string[] TownsOf(string county) {
        return county == "North" ? new[] { "Ashby", "Brook" }
            : county == "South" ? new[] { "Cliff", "Dale" } : new string[0];
    }

    public static List<Permit> Find(string work = "", string town = "", string applicant = "") {
        return Enumerable.Range(1, 94).Select(n => new Permit {
            Number = "P-" + (1000 + n),
            Work = (n % 2 == 1 ? "Fell an oak" : "Prune an elm") + " at plot " + n,
            Town = Towns[n % 4],
            Applicant = n % 3 == 0 ? "Ito" : "Novak",
        }).Where(p => p.Work.Contains(work) && p.Town.Contains(town) && p.Applicant.Contains(applicant)).ToList();
    }
}
